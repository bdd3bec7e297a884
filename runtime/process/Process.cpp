//===- Process.cpp - The state that all threads share ---------------------===//

#include "runtime/process/Process.h"
#include "runtime/os/Clock.h"
#include "runtime/os/System.h"

#include <system_error>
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

void Process::addObserver(ThreadObserver &Added) {
  Added.Next = FirstObserver;
  while (!FirstObserver.compare_exchange_weak(Added.Next, &Added)) {
  }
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
  for (ThreadObserver *Each = FirstObserver; Each; Each = Each->Next)
    Each->threadStarted(*Locals.Recorded);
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

Node *Process::addCallee(CallTree &Tree, Node &Caller,
                         const jitscope_function &Function) {
  if (!hasRoomUnder(Caller) || !Functions.hasRoomFor(Function))
    return nullptr;
  ++NodeCount;
  bool HasUnprobedCopies = Function.skipped != nullptr;
  Node &Callee = Tree.addCalleeOf(Caller, Function.id,
                                  Functions.intern(Function, HasUnprobedCopies),
                                  Function.role);
  if (Function.role == JITSCOPE_ROLE_LAUNCHER)
    Callee.Launcher = ++LauncherCount;
  return &Callee;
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
  std::erase(Shared.LiveThreads, &Ended);
  for (ThreadObserver *Each = Shared.FirstObserver; Each; Each = Each->Next)
    Each->threadEnding(Ended);
  uint64_t Now = Ended.EndedNs = now();
  Ended.TakingTurns.endWaits(Now);
  Ended.Tree.charge(Now);
  Ended.Spans.unwindTo(Ended.Tree.getNodes().front(), Now);
  if (Ended.Spans.getFollowed() != ActiveTimeline)
    Ended.Spans.follow(nullptr);
  Ended.Tree.close();
  Shared.offerForReuse(Ended);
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
  if (Thread *Self = Locals.Recorded)
    Self->SystemId = Self->LiveId = getThreadId();
  for (ThreadObserver *Each = FirstObserver; Each; Each = Each->Next)
    Each->forked();
  while (TimelineUsers > 0)
    removeTimelineUser();
}

} // namespace jitscope::runtime
