//===- Thread.h - Everything recorded about one thread ----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_THREAD_H
#define JITSCOPE_RUNTIME_THREAD_H

#include "runtime/os/CpuTimer.h"
#include "runtime/os/FatalSignals.h"
#include "runtime/os/ThreadClock.h"
#include "runtime/process/CallSites.h"
#include "runtime/tree/BlockTable.h"
#include "runtime/tree/CallTree.h"
#include "runtime/tree/CompileLog.h"
#include "runtime/tree/Tallies.h"
#include "runtime/tree/Tasks.h"
#include "runtime/tree/Timeline.h"

#include <map>
#include <sys/types.h>

namespace jitscope::runtime {

struct Thread {
  Thread(jitscope_node *&Slot, uint64_t Now);

  /// The calling thread goes on with the records of one that has ended.
  void takeOver(jitscope_node *&Slot, uint64_t Now);

  /// Adds \p WeightNs to where the thread is, if that decides any time.
  void takeSample(uint64_t WeightNs);

  /// Null until its code is first sampled. The signal handler reads this.
  CpuTimer *getTimer() const { return observe(Timer); }
  CpuTimer &addTimer();
  /// Only the thread itself may call this, so its handler is not running.
  void removeTimer();

  /// In Process::Threads.
  size_t Index = 0;
  /// 0 once it stands for several threads.
  pid_t SystemId;
  pthread_t Handle = pthread_self();
  pid_t LiveId = 0;
  /// 0 while it lives.
  uint64_t EndedNs = 0;
  /// The recordings that it has started, and that have not ended.
  unsigned OwnRecordings = 0;
  /// Calls that were past a limit of Process.
  uint64_t OverflowCalls = 0;
  /// Where the latest Ctrl-C found it.
  const Node *InterruptedIn = nullptr;
  SignalStack StackForSignals;
  ThreadClock Clock;
  CallTree Tree;
  Tallies Tallied;
  bool HasBriefCalls = false;
  CompileLog Compilations;
  SpanWriter Spans;
  Tasks TakingTurns{Tree, Spans};
  KnownSites Sites;
  SiteQuestion Question;
  ImportedSites TracedSites;
  /// Indices in the FunctionTable, by id.
  std::map<uint64_t, uint32_t> Activities;
  /// By the indices of the owner and the current node.
  SampleTotals Samples;
  /// By the owner, and the node that the program counter was in.
  SampleTotals CodeSamples;
  /// By the indices of the current node and the place.
  SampleTotals LineSamples;
  SampledStacks Stacks;
  /// Only this thread increments them, so no increment needs to be atomic.
  BlockCounts Blocks;

  /// This thread's work for one launcher, and its part in the latest launch.
  struct Service {
    Node *Root = nullptr;
    uint64_t Serial = 0;
    uint64_t BusyNs = 0;
  };
  std::map<uint64_t, Service> Services;

  CpuTimer *Timer = nullptr;
};

/// The calling thread's state. It sits at a fixed offset from the thread
/// pointer, in the little room that the loader keeps for such data.
struct ThreadLocals {
  jitscope_node *Current = &Sentinel;
  Thread *Recorded = nullptr;
  /// Set while the runtime runs on this thread, and once the thread is ending.
  /// A probe in a signal handler or in malloc must then not come in.
  bool Unavailable = false;
  /// These three are for LiveMemory.h.
  bool HasFreed = false;
  Node *Requester = nullptr;
  uint64_t RequestedBytes = 0;
};
extern constinit thread_local ThreadLocals Locals
    __attribute__((tls_model("initial-exec")));

} // namespace jitscope::runtime

#endif
