//===- SizeRule.cpp - Which functions are too small to probe --------------===//

#include "instrument/SizeRule.h"
#include "support/Attributes.h"
#include "support/Compat.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace jitscope {

static bool hasLoop(const Function &F) {
  for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      return true;
  return false;
}

/// Whether a call takes a bounded, short time, as far as the call site tells.
static bool isCheap(const CallBase &Call,
                    const TargetLibraryInfoImpl &Library) {
  // The optimiser turns loops into these, so a long one is still a loop.
  if (const auto *Bulk = dyn_cast<AnyMemIntrinsic>(&Call)) {
    constexpr uint64_t MaxCheapBytes = 1024;
    const auto *Length = dyn_cast<ConstantInt>(Bulk->getLength());
    return Length && Length->getValue().ule(MaxCheapBytes);
  }
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return false;
  if (Callee->isIntrinsic() || Callee->hasFnAttribute(attribute::Cheap))
    return true;
  // A library function that reads no memory is arithmetic, such as sin. Any
  // other declaration may be the user's own, and take any time.
  LibFunc Known;
  return Callee->isDeclaration() && Library.getLibFunc(*Callee, Known) &&
         Call.onlyWritesMemory() &&
         isNoModRef(Call.getMemoryEffects().getModRef(IRMemLocation::ArgMem));
}

using FunctionSet = SmallDenseSet<const Function *, 4>;

/// Returns the callees that must be small for \p F to be small, or nothing if
/// \p F is big whatever they are.
static std::optional<FunctionSet>
getDecidingCallees(const Function &F, unsigned MinSize,
                   const TargetLibraryInfoImpl &Library) {
  if (F.isDeclaration())
    return std::nullopt;
  FunctionSet Callees;
  if (F.getFnAttributeAsParsedInteger(attribute::Size, MinSize) < MinSize)
    return Callees;
  unsigned Size = 0;
  // However long, it may end up in a loop that vectorises.
  bool AnySize = MinSize > 0 && F.hasFnAttribute(Attribute::AlwaysInline);
  for (const Instruction &I : instructions(F)) {
    // If it is small, it will do without.
    if (isProbeCall(I, Probe::AddCalls))
      continue;
    // Debug information must not change what is probed.
    if (!I.isDebugOrPseudoInst() && ++Size >= MinSize && !AnySize)
      return std::nullopt;
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isCheap(*Call, Library))
      continue;
    if (!Call->getCalledFunction())
      return std::nullopt;
    Callees.insert(Call->getCalledFunction());
  }
  if (hasLoop(F))
    return std::nullopt;
  return Callees;
}

DenseSet<const Function *> findSmallFunctions(const Module &M,
                                              unsigned MinSize) {
  TargetLibraryInfoImpl Library(getTarget(M));
  // Smallness spreads from the leaves upwards, and so never reaches a cycle.
  DenseMap<const Function *, unsigned> UndecidedCallees;
  DenseMap<const Function *, SmallVector<const Function *>> WaitingCallers;
  SmallVector<const Function *> Worklist;
  for (const Function &F : M) {
    std::optional<FunctionSet> Callees =
        getDecidingCallees(F, MinSize, Library);
    if (!Callees)
      continue;
    if (Callees->empty())
      Worklist.push_back(&F);
    UndecidedCallees[&F] = Callees->size();
    for (const Function *Callee : *Callees)
      WaitingCallers[Callee].push_back(&F);
  }

  DenseSet<const Function *> Small;
  while (!Worklist.empty()) {
    const Function *F = Worklist.pop_back_val();
    Small.insert(F);
    for (const Function *Caller : WaitingCallers.lookup(F))
      if (--UndecidedCallees[Caller] == 0)
        Worklist.push_back(Caller);
  }
  return Small;
}

} // namespace jitscope
