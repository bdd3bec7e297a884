//===- Process.cpp - The state that all threads share ---------------------===//

#include "runtime/process/Process.h"
#include "runtime/lines/LineSampling.h"
#include "runtime/os/Clock.h"
#include "runtime/os/FatalSignals.h"
#include "runtime/recording/Keeper.h"

#include <system_error>
#include <unistd.h>
#include <utility>

namespace jitscope::runtime {

constinit std::atomic<uint64_t> LostCalls = 0;

Process &Process::get() {
  static auto *Instance = new Process;
  return *Instance;
}

static void throwIfFailed(int Error) {
  if (Error)
    throw std::system_error(Error, std::generic_category());
}

Process::Process() {
  throwIfFailed(pthread_key_create(&ThreadEndKey, onThreadEnd));
  // A child must not inherit the mutex from a thread that it does not have.
  throwIfFailed(pthread_atfork([] { get().Mutex.lock(); },
                               [] { get().Mutex.unlock(); },
                               [] {
                                 get().forgetOtherThreads();
                                 get().Mutex.unlock();
                               }));
}

[[gnu::noinline]] Thread &Process::getThisThread() {
  if (Locals.Recorded)
    return *Locals.Recorded;
  std::scoped_lock Lock(Mutex);
  // So that a thread's end need not allocate.
  if (Reusable.capacity() <= Threads.size())
    Reusable.reserve(2 * (Threads.size() + 1));
  // Without its destructor, the sampler would read a dead thread's slot.
  throwIfFailed(pthread_setspecific(ThreadEndKey, this));
  LiveThreads.reserve(LiveThreads.size() + 1);
  if (Reusable.empty()) {
    Locals.Recorded = &Threads.emplace_back(Locals.Current, now());
    Locals.Recorded->Index = Threads.size() - 1;
  } else {
    Locals.Recorded = Reusable.back();
    Reusable.pop_back();
    Locals.Recorded->takeOver(Locals.Current, now());
  }
  LiveThreads.push_back(Locals.Recorded);
  Sampling.update();
  addSignalStack();
  keeper::followThreads();
  return *Locals.Recorded;
}

[[gnu::noinline]] bool Process::followNewTimeline(Thread &Self) {
  std::scoped_lock Lock(Mutex);
  Self.Spans.follow(SharedTimeline);
  return SharedTimeline != nullptr;
}

void Process::addTimelineUser(uint64_t Bytes) {
  if (TimelineUsers == 0)
    SharedTimeline = std::make_shared<Timeline>(Bytes);
  ActiveTimeline = SharedTimeline.get();
  ++TimelineUsers;
}

void Process::removeTimelineUser() {
  if (--TimelineUsers > 0)
    return;
  ActiveTimeline = nullptr;
  std::exchange(SharedTimeline, nullptr)->release();
  // Each of the others lets go when it ends, or meets the next timeline.
  for (Thread &T : Threads)
    if (T.EndedNs || &T == Locals.Recorded)
      T.Spans.follow(nullptr);
}

void Process::offerForReuse(Thread &T) {
  if (T.EndedNs && T.Index >= MaxThreads && !T.OwnRecordings &&
      !T.Compilations.isCompiling())
    Reusable.push_back(&T);
}

void Process::onThreadEnd(void *Self) {
  Locals.Unavailable = true;
  if (!Locals.Recorded)
    return;
  auto &Shared = *static_cast<Process *>(Self);
  Thread &Ended = *Locals.Recorded;
  std::scoped_lock Lock(Shared.Mutex);
  stopSamplingLines(Shared, Ended);
  Ended.removeTimer();
  uint64_t Now = Ended.EndedNs = now();
  Ended.TakingTurns.endWaits(Now);
  Ended.Tree.charge(Now);
  Ended.Spans.unwindTo(Ended.Tree.getNodes().front(), Now);
  if (Ended.Spans.getFollowed() != ActiveTimeline)
    Ended.Spans.follow(nullptr);
  Ended.Tree.close();
  std::erase(Shared.LiveThreads, &Ended);
  Shared.offerForReuse(Ended);
  removeSignalStack();
  if (Shared.LiveThreads.empty())
    keeper::followThreads();
  Locals.Current = &Sentinel;
  Locals.Recorded = nullptr;
}

void Process::forgetOtherThreads() {
  for (Thread *T : LiveThreads) {
    T->TakingTurns.endWaits(now());
    if (T != Locals.Recorded)
      T->Tree.close();
  }
  std::erase_if(LiveThreads, [](Thread *T) { return T != Locals.Recorded; });
  // A child has none of its parent's timers.
  if (Thread *Self = Locals.Recorded) {
    Self->SystemId = Self->LiveId = gettid();
    Self->removeTimer();
  }
  Sampling.resetAfterFork();
  while (TimelineUsers > 0)
    removeTimelineUser();
}

void waitUntilGone(pid_t ThreadId) {
  // Bounded, as the id may have gone to a new thread.
  constexpr uint64_t LongestNs = 100'000'000;
  for (uint64_t StartNs = now(); ThreadId && ThreadId != gettid() &&
                                 now() - StartNs < LongestNs &&
                                 tgkill(getpid(), ThreadId, 0) == 0;)
    sched_yield();
}

} // namespace jitscope::runtime
