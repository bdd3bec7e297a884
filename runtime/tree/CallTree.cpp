//===- CallTree.cpp - One thread's calls and time -------------------------===//

#include "runtime/tree/CallTree.h"
#include "runtime/support/Arithmetic.h"
#include "schema/Role.h"

#include <algorithm>
#include <bit>

namespace jitscope::runtime {

CallTree::CallTree(jitscope_node *&Slot, uint64_t Now)
    : Slot(&Slot), ChargedUntilNs(Now) {
  Owner = &addNode(nullptr, 0, Node::NoFunction);
  Compiling = &addNode(nullptr, 0, Node::NoFunction);
  publish(Slot, Owner);
}

void CallTree::reopen(jitscope_node *&NewSlot, uint64_t Now) {
  Slot = &NewSlot;
  publish(ChargedUntilNs, Now);
  publish(NewSlot, &Nodes.front());
  publish(Owner, &Nodes.front());
}

Node &CallTree::addNode(Node *Parent, uint64_t Id, uint32_t Function) {
  // Nothing may fail once the node has been added.
  if (ByIndex.size() == ByIndex.capacity())
    ByIndex.reserve(2 * (ByIndex.size() + 1));
  Node &Added = Nodes.emplace_back(Parent, Id, Function);
  Added.Index = ByIndex.size();
  ByIndex.push_back(&Added);
  return Added;
}

/// Decides where a recursive call leads. To *fold* a call is to go back to an
/// ancestor of the same function instead of adding a level, which keeps the
/// tree's depth bounded:
///
///   a > a             folds into the first a
///   a > b > a         does not fold, or b would lose the time of its callee
///   a > b > a > b     folds into the first b
///
/// So a call may skip only nodes whose functions are also further up the path.
/// Those functions go on being charged there, and every total stays exact.
static void foldIfRecursive(Node &Callee) {
  bool PathIsRedundant = true;
  for (Node *Ancestor = Callee.Parent; Ancestor; Ancestor = Ancestor->Parent) {
    if (Ancestor->Id == Callee.Id) {
      Callee.Repeats = true;
      if (PathIsRedundant)
        Callee.target = Ancestor;
      return;
    }
    PathIsRedundant &= Ancestor->Repeats;
  }
}

Node &CallTree::addCalleeOf(Node &Caller, uint64_t Id, uint32_t Function,
                            uint32_t Role, uint32_t Site) {
  Node &Callee = addNode(&Caller, Id, Function);
  Callee.Depth = Caller.Depth + 1;
  Callee.IsDispatcher = Role == JITSCOPE_ROLE_DISPATCH;
  Callee.IsRegion = Role == JITSCOPE_ROLE_REGION;
  Callee.IsEntry = Role == JITSCOPE_ROLE_ENTRY;
  const RoleInfo &Info = describeRole(Role);
  Callee.IsAlwaysTimed = Info.has(RoleInfo::AlwaysTimed) || Caller.IsDispatcher;
  Callee.IsTimedWithCaller = Info.has(RoleInfo::TimedWithCaller);
  Callee.IsJitted = Caller.IsJitted || !Info.has(RoleInfo::InHost);
  // The gaps between calls need an entry's waits as much as they need its body.
  bool IsWait = Role == JITSCOPE_ROLE_GIL_WAIT;
  bool IsWrapped = Caller.IsEntry && (Role == JITSCOPE_ROLE_BODY || IsWait);
  Callee.IsOutermost = !Caller.IsJitted || (IsWrapped && Caller.IsOutermost);
  Callee.IsCall = !IsWrapped && !Info.has(RoleInfo::PartOfCaller);
  Callee.Site = Site;
  foldIfRecursive(Callee);
  if (Site == NoFrame)
    Callee.Parent->addChild(Callee);
  return Callee;
}

bool CallTree::isInCompiler(const Node &N) const {
  const Node *Root = &N;
  while (Root->Parent)
    Root = Root->Parent;
  return Root == Compiling;
}

Node &CallTree::addWorkerRoot(uint32_t Launcher) {
  Node &Root = addNode(nullptr, 0, Node::NoFunction);
  Root.Serves = Launcher;
  Root.IsJitted = true;
  return Root;
}

void CallTree::charge(uint64_t Now) {
  uint64_t Elapsed = minusOrZero(Now, ChargedUntilNs);
  // In this order, getOpenInterval cannot see the interval twice.
  increase(ChargedUntilNs, Elapsed);
  // There is none if a signal handler has jumped out of moveTo.
  if (Owner)
    increase(Owner->SharesTime ? Owner->SharedNs : Owner->ExactNs, Elapsed);
}

void CallTree::moveTo(Node &NewCurrent, Node &NewOwner, uint64_t Now) {
  charge(Now);
  // Tells the sampler that the pair is changing.
  publish(Owner, nullptr);
  publish(*Slot, &NewCurrent);
  publish(Owner, &NewOwner);
}

/// A timed token is the callee and the caller's owner. A position is the
/// current node and its owner.
static uint64_t pack(const Node &First, const Node &Second) {
  return (uint64_t(First.Index) << 32) | (uint64_t(Second.Index) << 1) |
         JITSCOPE_TOKEN_TIMED;
}

std::pair<Node *, Node *> CallTree::unpack(uint64_t Packed) {
  uint32_t First = getCalleeIndex(Packed);
  uint32_t Second = uint32_t(Packed) >> 1;
  if (std::max(First, Second) >= ByIndex.size())
    return {};
  return {ByIndex[First], ByIndex[Second]};
}

jitscope_token CallTree::enterTimed(Node &Callee, uint64_t Now) {
  jitscope_token Token = pack(Callee, *Owner);
  if (Callee.Parent->IsDispatcher)
    increase(Callee.Extras[Extra::DispatchNs],
             minusOrZero(Now, ChargedUntilNs));
  moveTo(Callee.getTarget(), Callee.getTarget(), Now);
  if (Callee.TimedCalls % WindowCalls == 0) {
    Callee.WindowStartNs = Now;
    Callee.WindowBusyNs = Callee.WindowBriefCalls = 0;
  }
  Callee.EnteredAfter = TimedCalls++;
  Callee.EnteredNs = Now;
  increase(Callee.calls);
  increase(Callee.TimedCalls);
  return Token;
}

void CallTree::exitTimed(jitscope_token Token, uint64_t Now) {
  auto [Callee, CallerOwner] = unpack(Token);
  if (!Callee || *Slot != Callee->target || Owner != Callee->target)
    increase(MissedExits);
  if (!Callee || !Callee->Parent)
    return;
  uint64_t Ns = minusOrZero(Now, Callee->EnteredNs);
  Callee->WindowBusyNs += Ns;
  // Timing its callees has made it longer than it will be.
  Callee->WindowBriefCalls +=
      Ns < BriefCallNs * std::min(TimedCalls - Callee->EnteredAfter, 4U);
  moveTo(*Callee->Parent, *CallerOwner, Now);
}

Node *CallTree::findCallee(jitscope_token Token, uint64_t Id) {
  if (Token & JITSCOPE_TOKEN_TIMED)
    return unpack(Token).first;
  auto *Caller = std::bit_cast<jitscope_node *>(Token);
  if (Caller == &Sentinel || !owns(*static_cast<Node *>(Caller)))
    return nullptr;
  return static_cast<Node *>(Caller)->findChild(Id);
}

/// Whether \p Current is a region that \p Function has opened itself.
static bool isOwnRegion(const Node &Current, const Node &Function) {
  for (const Node *Region = &Current; Region->IsRegion; Region = Region->Parent)
    if (const Node *Opened = Function.findChild(Region->Id);
        Opened && Opened->target == Region)
      return true;
  return false;
}

void CallTree::resume(jitscope_token Token, uint64_t Id, uint64_t Now) {
  Node *Callee = findCallee(Token, Id);
  if (Callee && isOwnRegion(getCurrent(), Callee->getTarget()))
    return;
  if (Callee && (Token & JITSCOPE_TOKEN_TIMED))
    moveTo(Callee->getTarget(), Callee->getTarget(), Now);
  if (!Callee || *Slot == Callee->target)
    return;
  // A counted token does not name the owner. If a timed call was left open, the
  // nearest timed ancestor takes over from it.
  Node *NewOwner = Callee;
  while (NewOwner->isCounted() && NewOwner != Owner)
    NewOwner = NewOwner->Parent;
  moveTo(Callee->getTarget(), *NewOwner, Now);
}

void CallTree::exitAll(uint64_t Now) {
  Node *Root = owns(getCurrent()) ? &getCurrent() : &Nodes.front();
  while (Root->Parent)
    Root = Root->Parent;
  moveTo(*Root, *Root, Now);
}

jitscope_position CallTree::savePosition() const {
  return pack(getCurrent(), *Owner);
}

void CallTree::restorePosition(jitscope_position Saved, uint64_t Now) {
  if (auto [SavedCurrent, SavedOwner] = unpack(Saved); SavedCurrent)
    moveTo(*SavedCurrent, *SavedOwner, Now);
}

bool CallTree::isHotAndShort(const Node &Callee, uint64_t Now) const {
  if (Callee.TimedCalls == 0 || Callee.TimedCalls % WindowCalls != 0)
    return false;
  // Compile times are exact only if these calls can be taken out exactly.
  if (Callee.Parent == Compiling)
    return false;
  if (Callee.IsAlwaysTimed ||
      (Callee.IsTimedWithCaller && !Callee.Parent->isCounted()))
    return false;
  // Recursive calls overlap, so their durations may be long, or still unknown,
  // although they come thick and fast.
  uint64_t SpanNs = minusOrZero(Now, Callee.WindowStartNs);
  uint64_t CostNs =
      Callee.target == &Callee ? std::min(SpanNs, Callee.WindowBusyNs) : SpanNs;
  return CostNs < WindowCalls * ShortCallNs;
}

void CallTree::makeCounted(Node &Callee, uint64_t Now) {
  charge(Now);
  publish(Callee.Parent->SharesTime, true);
  Callee.Parent->countInline(Callee);
}

void CallTree::timeOutermostCalls() {
  for (Node &N : Nodes)
    if (N.IsOutermost && observe(N.counted_id))
      publish(N.counted_id, 0);
}

jitscope_position CallTree::moveToRoot(Node &Root, uint64_t Now) {
  jitscope_position Saved = savePosition();
  moveTo(Root, Root, Now);
  return Saved;
}

uint64_t CallTree::getCompilingNs(uint64_t Now) {
  charge(Now);
  return Compiling->ExactNs;
}

std::optional<CallTree::Position> CallTree::sample() const {
  const Node *Seen = observe(Owner);
  if (!Seen)
    return std::nullopt;
  const auto *Current = static_cast<const Node *>(observe(*Slot));
  if (observe(Owner) != Seen || !owns(*Current))
    return std::nullopt;
  return Position{Seen, Current};
}

std::optional<CallTree::OpenInterval>
CallTree::getOpenInterval(uint64_t Now) const {
  const Node *Seen = observe(Owner);
  if (!Seen)
    return std::nullopt;
  bool Shared = observe(Seen->SharesTime);
  uint64_t ChargedNs = observe(Shared ? Seen->SharedNs : Seen->ExactNs);
  // If the thread moves on meanwhile, this comes out short, never long.
  ChargedNs += minusOrZero(Now, observe(ChargedUntilNs));
  return OpenInterval{Seen, Shared, ChargedNs};
}

} // namespace jitscope::runtime
