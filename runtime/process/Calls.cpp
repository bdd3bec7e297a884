//===- Calls.cpp - Moving the calling thread through its tree -------------===//

#include "runtime/process/Calls.h"
#include "runtime/os/Clock.h"
#include "runtime/process/Guarded.h"
#include "runtime/process/OwnStack.h"
#include "runtime/process/Process.h"
#include "runtime/process/RuntimeScope.h"
#include "runtime/process/Sampler.h"
#include "runtime/support/Arithmetic.h"

namespace jitscope::runtime {

/// Its exit changes nothing, and its time and callees go to its caller.
static jitscope_token loseCall() {
  LostCalls.fetch_add(1, std::memory_order_relaxed);
  return reinterpret_cast<jitscope_token>(Locals.Current);
}

[[gnu::noinline]] static Node *addCallee(CallTree &Tree,
                                         const jitscope_function &Function) {
  Process &Shared = Process::get();
  if (!Shared.hasRoomUnder(Tree.getCurrent()))
    return nullptr;
  std::scoped_lock Lock(Shared.Mutex);
  return Shared.addCallee(Tree, Tree.getCurrent(), Function);
}

[[gnu::noinline]] static bool stopTiming(Thread &Self, Node &Callee) {
  Process &Shared = Process::get();
  std::scoped_lock Lock(Shared.Mutex);
  if ((ActiveTimeline && Callee.IsOutermost) ||
      !Sampler::get().addCountedNode())
    return false;
  Self.Tree.makeCounted(Callee, now());
  if (CallTree::wasBrief(Callee) && Shared.BriefCalls &&
      Shared.BriefCalls->watch(Self)) {
    Callee.IsBrief = true;
    Self.Tallied.turnOn(Callee);
  }
  return true;
}

static jitscope_token enter(const jitscope_function &Function) {
  Thread &Self =
      Locals.Recorded ? *Locals.Recorded : Process::get().getThisThread();
  CallTree &Tree = Self.Tree;
  Tree.leaveForeignNode();
  Node *Callee = Tree.getCurrent().findChild(Function.id);
  if (!Callee) {
    uint64_t StartNs = Self.Clock.now();
    Callee = addCallee(Tree, Function);
    Process::get().AddingNodesNs += minusOrZero(Self.Clock.now(), StartNs);
  }
  if (!Callee) {
    increase(Self.OverflowCalls);
    return reinterpret_cast<jitscope_token>(Locals.Current);
  }

  if (Callee->isCounted())
    return Tree.enterCounted(*Callee);
  // A dispatcher has the site of the function that it goes on to call.
  const Node &Caller = Tree.getCurrent();
  bool MayHaveSite = !Caller.IsJitted && !Caller.IsDispatcher &&
                     ActiveStackSource.load(std::memory_order_relaxed);
  Node &Timed =
      MayHaveSite ? chooseSite(Self, *Callee, Function.role) : *Callee;
  bool HasTimeline = Process::followTimeline(Self);
  uint64_t Now = Self.Clock.now();
  if (Tree.isHotAndShort(Timed, Now) && !(HasTimeline && Callee->IsOutermost) &&
      stopTiming(Self, *Callee))
    return Tree.enterCounted(*Callee);
  if (HasTimeline)
    Self.Spans.enter(Timed, Tree.getOwner()->SharesTime, Now);
  return Tree.enterTimed(Timed, Now);
}

[[gnu::noinline, gnu::flatten]] jitscope_token
enterCall(const jitscope_function *Function) noexcept {
  RuntimeScope Scope;
  if (Scope.isNested())
    return loseCall();
  try {
    return enter(*Function);
  } catch (const std::exception &) {
    return loseCall();
  }
}

/// The thread's tree, unless it has none or \p Scope puts it out of bounds.
static CallTree *findTree(const RuntimeScope &Scope) {
  return Scope.isNested() || !Locals.Recorded ? nullptr
                                              : &Locals.Recorded->Tree;
}

[[gnu::flatten]] void exitTimedCall(jitscope_token Token) noexcept {
  RuntimeScope Scope;
  if (CallTree *Tree = findTree(Scope)) {
    uint64_t Now = Locals.Recorded->Clock.now();
    Tree->exitTimed(Token, Now);
    Locals.Recorded->Spans.exit(CallTree::getCalleeIndex(Token), Now);
  }
}

void answerSampler(const jitscope_node *Left) noexcept {
  RuntimeScope Scope;
  CallTree *Tree = findTree(Scope);
  if (!Tree || Left == &Sentinel || Tree->getCurrent().IsJitted)
    return;
  guarded([&] {
    Thread &Self = *Locals.Recorded;
    Self.Question.answer(*static_cast<const Node *>(Left),
                         findCachedFrame(Self));
    return 0;
  });
}

/// Runs \p Move on the thread's tree, and ends the spans that it has left.
template <typename MoveT> static void jump(MoveT Move) {
  RuntimeScope Scope;
  if (CallTree *Tree = findTree(Scope)) {
    uint64_t Now = Locals.Recorded->Clock.now();
    Move(*Tree, Now);
    if (const Node *Owner = Tree->getOwner())
      Locals.Recorded->Spans.unwindTo(*Owner, Now);
  }
}

void resumeCall(jitscope_token Token,
                const jitscope_function *Function) noexcept {
  jump([&](CallTree &Tree, uint64_t Now) {
    Tree.resume(Token, Function->id, Now);
  });
}

void countAllocation(uint64_t Bytes) noexcept {
  if (Locals.Current == &Sentinel)
    return;
  Locals.Requester = static_cast<Node *>(Locals.Current);
  Locals.RequestedBytes = Bytes;
  Extra::Figures &Extras = Locals.Requester->Extras;
  increase(Extras[Extra::Allocations]);
  increase(Extras[Extra::AllocatedBytes], Bytes);
}

int32_t isReentered(jitscope_token Token,
                    const jitscope_function *Function) noexcept {
  RuntimeScope Scope;
  CallTree *Tree = findTree(Scope);
  const Node *Callee = Tree ? Tree->findCallee(Token, Function->id) : nullptr;
  return !Callee || Callee->Repeats;
}

/// A signal handler may interrupt the runtime, and jump away for good.
static void abandonInterruptedProbe() {
  if (Locals.Recorded)
    Locals.Unavailable = false;
}

void exitAllCalls() noexcept {
  abandonInterruptedProbe();
  jump([](CallTree &Tree, uint64_t Now) { Tree.exitAll(Now); });
}

/// No tree's position is even.
static constexpr jitscope_position InsideProbe = 0;

jitscope_position savePosition() noexcept {
  RuntimeScope Scope;
  if (CallTree *Tree = findTree(Scope))
    return Tree->savePosition();
  return Scope.isNested() ? InsideProbe : CallTree::RootPosition;
}

void restorePosition(jitscope_position Saved) noexcept {
  if (Saved == InsideProbe)
    return;
  abandonInterruptedProbe();
  jump([&](CallTree &Tree, uint64_t Now) { Tree.restorePosition(Saved, Now); });
}

} // namespace jitscope::runtime
