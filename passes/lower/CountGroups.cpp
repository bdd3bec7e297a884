//===- CountGroups.cpp - Counts that are always equal ---------------------===//

#include "lower/CountGroups.h"
#include "support/Attributes.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace jitscope {

bool mayLeaveUnseen(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !isGuaranteedToTransferExecutionToSuccessor(Call) &&
         !Call->hasFnAttr(attribute::Leaf) &&
         !Call->hasFnAttr(attribute::Cheap);
}

/// Whether \p To begins exactly once after each end of \p From, which dominates
/// it in the same loop. Every path from there does reach \p To. No loop may lie
/// between them: a profile that is saved meanwhile would count \p To too early.
static bool alwaysFollows(const BasicBlock &From, const BasicBlock &To,
                          const LoopInfo &Loops) {
  const Loop *Around = Loops.getLoopFor(&From);
  // Nested regions are searched once for each level.
  constexpr size_t MaxBlocks = 256;
  SetVector<const BasicBlock *> Between(succ_begin(&From), succ_end(&From));
  for (size_t I = 0; I < Between.size(); ++I) {
    const BasicBlock *Block = Between[I];
    if (Block == &To)
      continue;
    if (I > MaxBlocks || any_of(*Block, mayLeaveUnseen) ||
        Loops.getLoopFor(Block) != Around || Loops.isLoopHeader(Block))
      return false;
    Between.insert(succ_begin(Block), succ_end(Block));
  }
  return true;
}

SmallVector<CountGroup, 0> groupCounts(Function &F) {
  DominatorTree Dominators(F);
  PostDominatorTree PostDominators(F);
  LoopInfo Loops(Dominators);
  ReversePostOrderTraversal<Function *> Order(&F);
  bool AreLoopsKnown = !containsIrreducibleCFG<BasicBlock *>(Order, Loops);

  SmallVector<CountGroup, 0> Groups;
  // The group that each block goes on with, if any.
  DenseMap<const BasicBlock *, std::optional<size_t>> Inherited;
  for (BasicBlock *Block : Order) {
    std::optional<size_t> Open = Inherited.lookup(Block);
    for (Instruction &I : *Block) {
      if (mayLeaveUnseen(I))
        Open.reset();
      if (!isProbeCall(I, Probe::Count))
        continue;
      if (!Open) {
        Open = Groups.size();
        Groups.emplace_back();
      }
      Groups[*Open].push_back(cast<CallInst>(&I));
    }
    BasicBlock *Next = PostDominators.getNode(Block)->getIDom()->getBlock();
    if (Open && Next && AreLoopsKnown &&
        Loops.getLoopFor(Next) == Loops.getLoopFor(Block) &&
        Dominators.dominates(Block, Next) &&
        alwaysFollows(*Block, *Next, Loops))
      Inherited[Next] = Open;
  }
  return Groups;
}

} // namespace jitscope
