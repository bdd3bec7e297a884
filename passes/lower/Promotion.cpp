//===- Promotion.cpp - Counting a loop's iterations just once -------------===//

#include "lower/Promotion.h"
#include "lower/CountGroups.h"
#include "lower/FastPath.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace jitscope {

/// Of the counters, times the ways out.
static constexpr size_t MaxAdditions = 128;

bool runsEachIteration(const Instruction &I, const Loop &L,
                       const LoopInfo &Loops, const DominatorTree &Dominators) {
  SmallVector<BasicBlock *> Latches;
  L.getLoopLatches(Latches);
  return Loops.getLoopFor(I.getParent()) == &L &&
         all_of(Latches, [&](const BasicBlock *Latch) {
           return Dominators.dominates(I.getParent(), Latch);
         });
}

/// The register would then be lost.
static bool hasUnseenExit(const BasicBlock *Block) {
  return !isa<BranchInst, SwitchInst>(Block->getTerminator()) ||
         any_of(*Block, mayLeaveUnseen);
}

/// Returns how many iterations were whole, before the one that is running.
static Value *countIterations(const Loop &L) {
  IRBuilder<> Builder(L.getHeader(), L.getHeader()->begin());
  PHINode *Count = Builder.CreatePHI(Builder.getInt64Ty(), 2, "jitscope.trips");
  DenseMap<BasicBlock *, Value *> Incoming;
  for (BasicBlock *From : predecessors(L.getHeader())) {
    Value *&Next = Incoming[From];
    Builder.SetInsertPoint(From->getTerminator());
    if (!Next)
      Next = L.contains(From) ? Builder.CreateNUWAdd(Count, Builder.getInt64(1))
                              : Builder.getInt64(0);
    Count->addIncoming(Next, From);
  }
  return Count;
}

static void promoteCountsIn(Loop &L, LoopInfo &Loops,
                            DominatorTree &Dominators) {
  SmallVector<CallInst *> Counts;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isProbeCall(I, Probe::Count) && L.hasLoopInvariantOperands(&I) &&
          runsEachIteration(I, L, Loops, Dominators))
        Counts.push_back(cast<CallInst>(&I));
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  if (Counts.empty() || Exits.empty() ||
      Counts.size() * Exits.size() > MaxAdditions ||
      any_of(L.blocks(), hasUnseenExit))
    return;

  Value *Whole = countIterations(L);
  SmallDenseSet<Loop::Edge> Done;
  for (auto [From, To] : Exits) {
    if (!Done.insert({From, To}).second)
      continue;
    FastPathBuilder Builder(
        SplitBlockPredecessors(To, From, ".counted", &Dominators, &Loops)
            ->getTerminator());
    for (CallInst *Count : Counts) {
      // If it runs in the last iteration, that is before this way out.
      bool HasRun = Dominators.dominates(Count->getParent(), From);
      Value *Counters = Count->getArgOperand(0);
      Builder.increase(Builder.CreateInBoundsGEP(Builder.getInt64Ty(), Counters,
                                                 Count->getArgOperand(1)),
                       HasRun ? Builder.CreateAdd(Whole, Builder.getInt64(1))
                              : Whole);
    }
  }
  for (CallInst *Count : Counts)
    Count->eraseFromParent();
}

void promoteCounts(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  // A cycle with two ways in is no Loop, and may run often in one iteration.
  ReversePostOrderTraversal<Function *> Order(&F);
  if (containsIrreducibleCFG<BasicBlock *>(Order, Loops))
    return;
  for (Loop *L : Loops.getLoopsInPreorder())
    promoteCountsIn(*L, Loops, Dominators);
}

} // namespace jitscope
