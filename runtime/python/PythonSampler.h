//===- PythonSampler.h - Sampling Python's stacks ---------------*- C++ -*-===//
//
// The sampler never takes the GIL. It would get that only where the program
// lets go of it, so a loop that calls np.sort for a hundredth of its time would
// seem to do nothing else. It reads the interpreter's own structures instead,
// and so runs no Python, and needs none of the hooks that other tools use.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_PYTHON_PYTHONSAMPLER_H
#define JITSCOPE_PYTHON_PYTHONSAMPLER_H

#include "runtime/process/OwnStack.h"
#include "runtime/process/Sampler.h"
#include "runtime/python/StackNamer.h"

#include <random>

namespace jitscope::runtime::python {

// NOLINTNEXTLINE(misc-multiple-inheritance): the bases are only callbacks.
class PythonSampler final : SamplerJob, StackSource, ThreadObserver {
public:
  /// Starts sampling, unless this Python's stacks cannot be read. The caller
  /// holds the GIL, and its innermost frame is at \p CallersLine. These two
  /// take the process's mutex, which all the rest need.
  static bool switchOn(unsigned MinorVersion, Folders Known,
                       uint32_t CallersLine);
  static void switchOff();

private:
  /// What is remembered of one of Python's threads between samples.
  struct Watched {
    MemoryCopy Frames{/*IsDoubled=*/true};
    uint64_t SeenInRound = 0;
    /// Its clock just before its stack was last read. While that stands still,
    /// so does the stack.
    std::optional<uint64_t> CpuNs;
    uint32_t Frame = NoFrame;
    bool IsWaiting = false;
  };

  PythonSampler(const Interpreter &Found, Folders Known)
      : Python(Found), Namer(Python, std::move(Known)) {}
  bool findEntryPoints();
  bool canReadOwnStack(uint32_t CallersLine);

  bool isWanted() const override { return IsOn; }
  uint64_t getDueNs() const override { return DueNs; }
  void sample() override;
  void stop() override;
  void forked() override;
  uint64_t hashOwnStack() const override;
  uint32_t findOwnFrame() override;

  void restart();
  /// Python's state for each thread, by the system's id.
  std::map<pid_t, uintptr_t> listThreads();
  Watched &watch(uintptr_t ThreadState);
  uint32_t readFrame(uintptr_t ThreadState, bool IsSite);
  /// Such a thread is not waiting in the user's sense.
  bool lacksOnlyCore(pid_t Id, bool HasMostlyRun);
  /// Fills in the frame, and whether the thread is waiting.
  void look(pid_t Id, uintptr_t ThreadState, Sighting &Taken);
  void sampleRecorded(Thread &Sampled, uintptr_t ThreadState, Sighting Taken);
  void sampleCall(Thread &Sampled, const Node &Called, uintptr_t ThreadState,
                  Sighting Taken);
  void sampleUnrecorded(pid_t Id, uintptr_t ThreadState, Sighting Taken);
  void schedule(uint64_t Now, uint64_t CostNs);

  Process &Shared = Process::get();
  Interpreter Python;
  StackNamer Namer;
  uintptr_t (*GetOwnThreadState)() = nullptr;
  /// The address of the pointer to the first thread's state.
  uintptr_t FirstThread = 0;
  size_t ThreadIdOffset = 0;

  MemoryCopy ThreadList;
  /// Refreshed once in a round, if that reads any stack.
  MemoryCopy Codes;
  uint64_t CodesRound = 0;
  /// By the address of the thread's state.
  std::map<uintptr_t, Watched> Threads;
  bool IsOn = false;
  uint64_t Round = 0;
  uint64_t StartNs = 0;
  uint64_t PreviousNs = 0;
  uint64_t DueNs = 0;
  uint64_t MeanCostNs = 0;
  /// The latest round in which one of the threads had no core.
  std::optional<uint64_t> CrowdedRound;
  std::minstd_rand Random;
};

} // namespace jitscope::runtime::python

#endif
