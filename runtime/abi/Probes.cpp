//===- Probes.cpp - What instrumented code calls --------------------------===//

#include "jitscope/probes.h"
#include "runtime/os/Clock.h"
#include "runtime/process/Process.h"
#include "runtime/process/RuntimeScope.h"
#include "runtime/tree/FastPath.h"

#include <bit>

using namespace jitscope::runtime;

int64_t __jitscope_slot_offset;

__attribute__((constructor(101))) static void exportSlotOffset() {
  __jitscope_slot_offset = reinterpret_cast<char *>(&Locals.Current) -
                           static_cast<char *>(__builtin_thread_pointer());
}

/// Its exit changes nothing, and its time and callees go to its caller.
static jitscope_token loseCall() {
  LostCalls.fetch_add(1, std::memory_order_relaxed);
  return reinterpret_cast<jitscope_token>(Locals.Current);
}

[[gnu::noinline]] static Node *addCallee(CallTree &Tree,
                                         const jitscope_function &Function) {
  Process &Shared = Process::get();
  if (Shared.NodeCount >= Process::MaxNodes ||
      Tree.getCurrent().Depth >= Process::MaxDepth)
    return nullptr;
  std::scoped_lock Lock(Shared.Mutex);
  if (!Shared.Functions.hasRoomFor(Function))
    return nullptr;
  ++Shared.NodeCount;
  bool HasUnprobedCopies = Function.skipped != nullptr;
  Node &Callee = Tree.addCallee(
      Function.id, Shared.Functions.intern(Function, HasUnprobedCopies),
      Function.role);
  if (Function.role == JITSCOPE_ROLE_LAUNCHER)
    Callee.Launcher = ++Shared.LauncherCount;
  return &Callee;
}

[[gnu::noinline]] static bool stopTiming(CallTree &Tree, Node &Callee) {
  Process &Shared = Process::get();
  std::scoped_lock Lock(Shared.Mutex);
  if ((ActiveTimeline && Callee.IsOutermost) ||
      !Shared.Sampling.addCountedNode())
    return false;
  Tree.makeCounted(Callee, now());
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
  bool HasTimeline = Process::followTimeline(Self);
  uint64_t Now = Self.Clock.now();
  if (Tree.isHotAndShort(*Callee, Now) &&
      !(HasTimeline && Callee->IsOutermost) && stopTiming(Tree, *Callee))
    return Tree.enterCounted(*Callee);
  if (HasTimeline)
    Self.Spans.enter(*Callee, Tree.getOwner()->SharesTime, Now);
  return Tree.enterTimed(*Callee, Now);
}

[[gnu::noinline, gnu::flatten]] static jitscope_token
enterOrLose(const jitscope_function *Function) {
  RuntimeScope Scope;
  if (Scope.isNested())
    return loseCall();
  try {
    return enter(*Function);
  } catch (const std::exception &) {
    return loseCall();
  }
}

jitscope_token
__jitscope_enter_slow(const jitscope_function *Function) noexcept {
  // Of very many callees, a few share a table entry, and all but one are next
  // to it.
  if (jitscope_node *Caller = tryEnterCounted(Locals.Current, Function->id, 1))
    return reinterpret_cast<jitscope_token>(Caller);
  return enterOrLose(Function);
}

/// The thread's tree, unless it has none or \p Scope puts it out of bounds.
static CallTree *findTree(const RuntimeScope &Scope) {
  return Scope.isNested() || !Locals.Recorded ? nullptr
                                              : &Locals.Recorded->Tree;
}

[[gnu::flatten]] void __jitscope_exit_slow(jitscope_token Token) noexcept {
  RuntimeScope Scope;
  if (CallTree *Tree = findTree(Scope)) {
    uint64_t Now = Locals.Recorded->Clock.now();
    Tree->exitTimed(Token, Now);
    Locals.Recorded->Spans.exit(CallTree::getCalleeIndex(Token), Now);
  }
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

jitscope_token __jitscope_enter(const jitscope_function *Function) noexcept {
  if (jitscope_node *Caller = tryEnterCounted(Locals.Current, Function->id))
    return reinterpret_cast<jitscope_token>(Caller);
  return __jitscope_enter_slow(Function);
}

void __jitscope_exit(jitscope_token Token) noexcept {
  if (Token & JITSCOPE_TOKEN_TIMED)
    __jitscope_exit_slow(Token);
  else
    publish(Locals.Current, std::bit_cast<jitscope_node *>(Token));
}

void __jitscope_resume(jitscope_token Token,
                       const jitscope_function *Function) noexcept {
  jump([&](CallTree &Tree, uint64_t Now) {
    Tree.resume(Token, Function->id, Now);
  });
}

void __jitscope_allocate(uint64_t Bytes) noexcept {
  if (Locals.Current == &Sentinel)
    return;
  Extra::Figures &Extras = static_cast<Node *>(Locals.Current)->Extras;
  increase(Extras[Extra::Allocations]);
  increase(Extras[Extra::AllocatedBytes], Bytes);
}

int32_t __jitscope_is_reentered(jitscope_token Token,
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

void __jitscope_exit_all() noexcept {
  abandonInterruptedProbe();
  jump([](CallTree &Tree, uint64_t Now) { Tree.exitAll(Now); });
}

/// No tree's position is even.
static constexpr jitscope_position InsideProbe = 0;

jitscope_position jitscope_save_position() noexcept {
  RuntimeScope Scope;
  if (CallTree *Tree = findTree(Scope))
    return Tree->savePosition();
  return Scope.isNested() ? InsideProbe : CallTree::RootPosition;
}

void jitscope_restore_position(jitscope_position Saved) noexcept {
  if (Saved == InsideProbe)
    return;
  abandonInterruptedProbe();
  jump([&](CallTree &Tree, uint64_t Now) { Tree.restorePosition(Saved, Now); });
}
