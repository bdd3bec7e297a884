//===- Sampler.h - The thread that times counted nodes ----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_SAMPLER_H
#define JITSCOPE_RUNTIME_SAMPLER_H

#include "runtime/os/System.h"
#include "runtime/process/Process.h"

namespace jitscope::runtime {

/// More work for the sampler's thread. The process's mutex is held during each
/// call.
class SamplerJob {
public:
  virtual bool isWanted() const = 0;
  /// When it next needs a sample, or 0 if it needs them at the usual rate.
  virtual uint64_t getDueNs() const { return 0; }
  /// Called at each sample while the job is wanted, and there is a recording.
  virtual void sample() = 0;
  /// Called when that has ceased to hold.
  virtual void stop() = 0;

protected:
  SamplerJob() = default;
  ~SamplerJob() = default;

private:
  friend class Sampler;
  bool IsRunning = false;
};

/// Reads each thread's current node one to five times a millisecond, once there
/// is a counted node. Its thread exists only while there is a recording, a
/// thread to watch, and either a counted node or a job. Callers hold the
/// process's mutex.
class Sampler final : ThreadObserver {
public:
  static Sampler &get();

  /// These return false if the thread is needed and cannot be started.
  bool addRecording();
  bool addCountedNode();

  void removeRecording();

  /// The job must last as long as the process. Call this again whenever its
  /// isWanted() has changed.
  void offerJob(SamplerJob &Job);

  /// The thread ends, and starts again. These take the mutex themselves.
  void pause();
  void resume();

private:
  Sampler() { Shared.addObserver(*this); }
  void threadStarted(Thread &) override { update(); }
  void forked() override;

  bool update();
  bool start();
  void run();
  void sampleAll(uint64_t WeightNs);
  uint64_t chooseWakeNs(uint64_t UsualNs) const;

  Process &Shared = Process::get();
  std::vector<SamplerJob *> Jobs;
  /// Ends a sleep that a job's slower rate has made long.
  Doorbell Bell;
  unsigned Recordings = 0;
  unsigned Pauses = 0;
  pid_t ThreadId = 0;
  bool HasCountedNodes = false;
  bool Running = false;
};

} // namespace jitscope::runtime

#endif
