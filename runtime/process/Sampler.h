//===- Sampler.h - The thread that times counted nodes ----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_SAMPLER_H
#define JITSCOPE_RUNTIME_SAMPLER_H

#include <sys/types.h>

namespace jitscope::runtime {

struct Process;

/// Reads each thread's current node one to five times a millisecond. Its thread
/// exists only while there is a recording, a thread to watch, and either a
/// counted node or lines to sample. Callers hold the process's mutex.
class Sampler {
public:
  explicit Sampler(Process &Shared) : Shared(Shared) {}

  /// These return false if the thread is needed and cannot be started.
  bool addRecording();
  bool addCountedNode();

  void removeRecording();

  /// Call it when a thread is added, or the line modes change.
  bool update();

  /// A child has neither the thread nor its parent's recordings.
  void resetAfterFork() {
    Recordings = Pauses = 0;
    SamplesLines = Running = false;
    ThreadId = 0;
  }

  /// The thread ends, and starts again. These take the mutex themselves.
  void pause();
  void resume();

private:
  bool start();
  void run();

  Process &Shared;
  unsigned Recordings = 0;
  unsigned Pauses = 0;
  pid_t ThreadId = 0;
  bool HasCountedNodes = false;
  bool SamplesLines = false;
  bool Running = false;
};

} // namespace jitscope::runtime

#endif
