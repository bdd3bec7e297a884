//===- InlinedCalls.cpp - The call tree within one function ---------------===//

#include "lower/InlinedCalls.h"
#include "jitscope/probes.h"
#include "support/Attributes.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

/// In place of an index, before the function's own entry and after its exit.
static constexpr unsigned Outside = ~0U;

// NOLINTNEXTLINE(misc-no-recursion): its depth is limited.
bool InlinedCallFinder::mayReachProbe(const CallBase &Call, unsigned Depth) {
  constexpr unsigned MaxDepth = 32;
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Depth > MaxDepth)
    return true;
  if (Callee->hasFnAttribute(attribute::Leaf) ||
      Callee->hasFnAttribute(attribute::Cheap))
    return false;
  // A probe writes memory that is not its caller's, as its attributes say.
  if (Callee->isDeclaration())
    return !Callee->isIntrinsic() && !Call.onlyAccessesArgMemory();
  // A function that is still being searched counts as one that does.
  if (auto [Known, IsNew] = ReachesProbe.try_emplace(Callee, true); !IsNew)
    return Known->second;
  for (const Instruction &I : instructions(Callee))
    if (const auto *Inner = dyn_cast<CallBase>(&I);
        Inner && mayReachProbe(*Inner, Depth + 1))
      return true;
  return ReachesProbe[Callee] = false;
}

static bool isBody(Value &Descriptor) {
  ConstantInt *Role = readField(&Descriptor, offsetof(jitscope_function, role),
                                Type::getInt32Ty(Descriptor.getContext()));
  return Role && Role->equalsInt(JITSCOPE_ROLE_BODY);
}

/// A tally would cost a recursive function more than it saves.
static bool isOwn(const Value &Descriptor, const InlinedCalls &Found) {
  return Found.OwnEntry && Found.OwnEntry->getArgOperand(0) == &Descriptor;
}

/// Moves \p Open past \p Call. Returns false if there is no telling where to.
bool InlinedCallFinder::visit(CallBase &Call, unsigned &Open,
                              InlinedCalls &Found) {
  if (&Call == Found.OwnEntry) {
    Open = 0;
    return true;
  }
  std::optional<Probe> Kind = getProbeKind(Call);
  if (Open == Outside)
    return !Kind;
  if (!Kind) {
    Found.Calls[Open].IsLeaf &= !mayReachProbe(Call);
    return true;
  }

  auto &ProbeCall = cast<CallInst>(Call);
  switch (*Kind) {
  case Probe::Enter: {
    auto *Descriptor = dyn_cast<GlobalVariable>(Call.getArgOperand(0));
    if (!Descriptor)
      return false;
    auto [Index, IsNew] =
        Indices.try_emplace({Open, Descriptor}, Found.Calls.size());
    if (IsNew)
      Found.Calls.push_back({.Descriptor = Descriptor,
                             .Caller = Open,
                             .IsLeaf = !isOwn(*Descriptor, Found),
                             .IsUnplaced = !isBody(*Descriptor)});
    Open = Index->second;
    Found.Calls[Open].Entries.push_back(&ProbeCall);
    return true;
  }
  case Probe::Exit:
    Open = Open ? Found.Calls[Open].Caller : Outside;
    return true;
  case Probe::AddCalls:
  case Probe::Counters:
    Found.Calls[Open].Counts.push_back(&ProbeCall);
    return isa<GlobalVariable>(Call.getArgOperand(0));
  case Probe::Count:
    return true;
  case Probe::Allocate:
  case Probe::LaunchBegin:
  case Probe::LaunchEnd:
    Found.Calls[Open].IsLeaf = false;
    return true;
  case Probe::RegionBegin:
  case Probe::RegionEnd:
  case Probe::ChunkBegin:
  case Probe::ChunkEnd:
    if (Open)
      Found.Calls[Open].IsUnplaced = true;
    else
      Found.Moves.push_back(&ProbeCall);
    return true;
  default:
    return false;
  }
}

static CallInst *findOwnEntry(Function &F) {
  for (Instruction &I : F.getEntryBlock())
    if (isProbeCall(I, Probe::Enter))
      return cast<CallInst>(&I);
  return nullptr;
}

static void spreadFlags(MutableArrayRef<InlinedCall> Calls) {
  for (InlinedCall &Each : Calls.drop_front())
    Each.IsUnplaced |= Calls[Each.Caller].IsUnplaced;
  for (InlinedCall &Each : reverse(Calls)) {
    Each.IsLeaf &= !Each.IsUnplaced;
    Calls[Each.Caller].IsLeaf &= Each.IsLeaf;
  }
}

std::optional<InlinedCalls> InlinedCallFinder::find(Function &F) {
  bool IsProbed = F.hasFnAttribute(attribute::Probed);
  InlinedCalls Found{.Calls = {InlinedCall()},
                     .OwnEntry = IsProbed ? findOwnEntry(F) : nullptr};
  if (F.hasPersonalityFn() || (IsProbed && !Found.OwnEntry))
    return std::nullopt;

  Indices.clear();
  DenseMap<BasicBlock *, unsigned> OpenAtStart = {
      {&F.getEntryBlock(), IsProbed ? Outside : 0}};
  SmallVector<BasicBlock *> Worklist = {&F.getEntryBlock()};
  while (!Worklist.empty()) {
    BasicBlock *Block = Worklist.pop_back_val();
    unsigned Open = OpenAtStart[Block];
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !visit(*Call, Open, Found))
        return std::nullopt;
    for (BasicBlock *Next : successors(Block)) {
      auto [Known, IsNew] = OpenAtStart.try_emplace(Next, Open);
      if (IsNew)
        Worklist.push_back(Next);
      // The impossible cases of all switches may share one empty block.
      else if (Known->second != Open && !isa<UnreachableInst>(Next->front()))
        return std::nullopt;
    }
  }
  spreadFlags(Found.Calls);
  return Found;
}

} // namespace jitscope
