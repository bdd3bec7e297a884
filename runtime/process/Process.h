//===- Process.h - The state that all threads share -------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_PROCESS_H
#define JITSCOPE_RUNTIME_PROCESS_H

#include "runtime/os/UninterruptedMutex.h"
#include "runtime/process/CodeSampler.h"
#include "runtime/process/Thread.h"
#include "runtime/tree/FunctionTable.h"
#include "runtime/tree/Origin.h"

#include <atomic>
#include <deque>
#include <mutex>
#include <pthread.h>

namespace jitscope::runtime {

/// Lets the parts above the process follow its threads, without the process
/// knowing of them. The mutex is held during each call.
class ThreadObserver {
public:
  /// These two run on the thread itself. It is in LiveThreads during the first,
  /// and not during the second.
  virtual void threadStarted(Thread &) {}
  virtual void threadEnding(Thread &) {}
  /// In a forked child, which has only the calling thread.
  virtual void forked() {}

protected:
  /// An observer lasts as long as the process.
  ThreadObserver() = default;
  ~ThreadObserver() = default;

private:
  friend struct Process;
  ThreadObserver *Next = nullptr;
};

struct PythonThread {
  uint64_t StartNs = 0;
  /// An estimate of how long it has waited for the GIL outside jitted code.
  uint64_t BlockedNs = 0;
};

/// Probes record whether or not anyone is listening, and a recording is the
/// difference between two looks at this state. Nothing is ever reset or freed,
/// so no running call can be left with a stale token.
struct Process {
  /// Calls that need more go to the overflow row. The nodes are about 1 GB.
  static constexpr uint64_t MaxNodes = 1 << 22;
  static constexpr uint32_t MaxDepth = 1 << 14;
  /// Beyond these, a new thread takes over the records of one that has ended.
  static constexpr size_t MaxThreads = 1024;

  /// Never destroyed: probes may run during and after static destruction.
  static Process &get();

  /// The caller may hold the mutex, or not.
  void addObserver(ThreadObserver &Added);

  /// The calling thread's record, which is created on first use.
  Thread &getThisThread();

  /// Returns whether a timeline is being kept. If so, the calling thread may
  /// write spans. It must not hold the mutex.
  static bool followTimeline(Thread &Self) {
    const Timeline *Active = ActiveTimeline.load(std::memory_order_relaxed);
    return Active && (Self.Spans.getFollowed() == Active ||
                      get().followNewTimeline(Self));
  }

  /// The caller holds the mutex. Overlapping recordings share one timeline.
  void addTimelineUser(uint64_t Bytes);
  void removeTimelineUser();
  const Timeline &getTimeline() const { return *SharedTimeline; }

  /// The caller holds the mutex. Lets a new thread take over the records of
  /// \p T, if it has ended, and no recording needs them as its main thread.
  void offerForReuse(Thread &T);

  /// Whether \p Caller can have one more node under it, as far as can be told
  /// without the mutex.
  bool hasRoomUnder(const Node &Caller) const {
    return NodeCount < MaxNodes && Caller.Depth < MaxDepth;
  }
  /// The caller holds the mutex. Returns null past a limit.
  Node *addCallee(CallTree &Tree, Node &Caller,
                  const jitscope_function &Function);

  /// Guards the members below, and every thread's list of nodes, samples,
  /// counters and compilations. A probe takes it only to add a node or to stop
  /// timing one.
  UninterruptedMutex Mutex;
  FunctionTable Functions;
  FrameTable Frames;
  BlockTable Blocks;
  OriginTable Origins;
  /// Null until some code has line tables.
  CodeSampler *BriefCalls = nullptr;
  std::deque<Thread> Threads;
  /// The threads that have not ended.
  std::vector<Thread *> LiveThreads;
  std::vector<Thread *> Reusable;
  /// Python's threads that had run no probe, by the system's id. Those past
  /// MaxThreads share the id 0.
  std::map<pid_t, SampledStacks> UnrecordedThreads;
  /// By the system's id. A thread's first probe can come much later than its
  /// start, as it has to wait for the GIL.
  std::map<pid_t, PythonThread> PythonThreads;
  std::atomic<uint64_t> NodeCount = 0;
  std::atomic<uint64_t> AddingNodesNs = 0;
  uint32_t LauncherCount = 0;
  bool HasEverRecorded = false;
  std::atomic<bool> HasUnseenCompiler = false;

private:
  Process();
  static void onThreadEnd(void *Self);
  void forgetOtherThreads();
  bool followNewTimeline(Thread &Self);

  std::atomic<ThreadObserver *> FirstObserver = nullptr;
  std::shared_ptr<Timeline> SharedTimeline;
  unsigned TimelineUsers = 0;
  pthread_key_t ThreadEndKey = 0;
};

/// Calls that no tree could take: see RuntimeScope.
extern constinit std::atomic<uint64_t> LostCalls;

} // namespace jitscope::runtime

#endif
