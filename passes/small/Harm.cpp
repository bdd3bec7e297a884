//===- Harm.cpp - Whether a sum has changed the program -------------------===//

#include "small/Harm.h"
#include "support/Compat.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace jitscope {

bool isInBranch(BasicBlock &Block, const DominatorTree &Dominators,
                const LoopInfo &Loops) {
  const Loop *Around = Loops.getLoopFor(&Block);
  SmallVector<BasicBlock *> Dominated;
  Dominators.getDescendants(&Block, Dominated);
  for (BasicBlock *From : Dominated)
    for (BasicBlock *To : successors(From))
      if (!Dominators.dominates(&Block, To) &&
          (Around ? Around->contains(To) && To != Around->getHeader()
                  : succ_size(To) > 0))
        return true;
  return false;
}

static bool isFastMath(const Instruction &I) {
  return I.getType()->isFPOrFPVectorTy() && isa<FPMathOperator>(I) &&
         I.getFastMathFlags().any();
}

SumCosts::SumCosts(Function &F, ArrayRef<CallInst *> Sums)
    : Dominators(F), Loops(Dominators),
      LibraryOfTarget(getTarget(*F.getParent())), Library(LibraryOfTarget),
      Assumptions(F), Evolution(F, Library, Assumptions, Dominators, Loops) {
  SmallPtrSet<const Instruction *, 8> IsSum(Sums.begin(), Sums.end());
  SmallVector<const Instruction *> Worklist;
  for (const Instruction &I : instructions(F)) {
    HasFastMath |= isFastMath(I);
    if ((I.mayHaveSideEffects() || I.isTerminator()) && !IsSum.contains(&I))
      Worklist.push_back(&I);
  }
  while (!Worklist.empty())
    if (const Instruction *I = Worklist.pop_back_val(); Needed.insert(I).second)
      for (const Value *Operand : I->operands())
        if (const auto *Source = dyn_cast<Instruction>(Operand))
          Worklist.push_back(Source);
}

SmallVector<const Instruction *>
SumCosts::listAdded(const CallInst &Sum) const {
  SetVector<const Instruction *> Added;
  Added.insert(&Sum);
  for (size_t I = 0; I < Added.size(); ++I)
    for (const Value *Operand : Added[I]->operands())
      if (const auto *Source = dyn_cast<Instruction>(Operand);
          Source && !Needed.contains(Source))
        Added.insert(Source);
  return to_vector(drop_begin(Added));
}

/// LLVM neither vectorises nor unrolls other loops.
static bool isTight(const Loop &L) {
  auto CallsOut = [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      const auto *Call = dyn_cast<CallBase>(&I);
      return Call && !isa<IntrinsicInst>(Call) &&
             !Call->onlyAccessesArgMemory();
    });
  };
  return L.isInnermost() && none_of(L.blocks(), CallsOut);
}

bool SumCosts::mayVectorise(const Loop &L) {
  SmallVector<const SCEVPredicate *, 4> Assumed;
  return isTight(L) &&
         !isa<SCEVCouldNotCompute>(
             Evolution.getPredicatedBackedgeTakenCount(&L, Assumed));
}

bool SumCosts::mayDoHarmInCallers(ArrayRef<const Instruction *> Added) {
  return any_of(Added, [&](const Instruction *I) {
    const Loop *L = Loops.getLoopFor(I->getParent());
    return L && isTight(*L) && any_of(L->blocks(), [](const BasicBlock *Block) {
             return any_of(*Block, isFastMath);
           });
  });
}

bool SumCosts::mayHaveDoneHarm(ArrayRef<const Instruction *> Added,
                               bool IsConditional) {
  // A branch that stays keeps a product from being fused with an addition.
  if (IsConditional && HasFastMath)
    return true;
  return any_of(Added, [&](const Instruction *I) {
    const Loop *L = Loops.getLoopFor(I->getParent());
    return L && mayVectorise(*L);
  });
}

static hash_code hashOperation(const Instruction &I, Type *Of) {
  const auto *Vector = dyn_cast<VectorType>(Of);
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return hash_combine(I.getOpcode(), Call ? Call->getIntrinsicID() : 0,
                      Of->getScalarSizeInBits(),
                      Vector ? Vector->getElementCount().getKnownMinValue()
                             : 0U);
}

/// Returns the type of the vector that \p I loads or stores, if it does.
static Type *findAccessedVector(const Instruction &I) {
  if (!I.mayReadOrWriteMemory())
    return nullptr;
  Type *Accessed = I.getType()->isVoidTy() && I.getNumOperands()
                       ? I.getOperand(0)->getType()
                       : I.getType();
  return Accessed->isVectorTy() ? Accessed : nullptr;
}

uint64_t hashArithmetic(const Module &M) {
  uint64_t Sum = 0;
  for (const Function &F : M) {
    DenseMap<const Value *, uint64_t> Expressions;
    for (const Instruction &I : instructions(F)) {
      if (Type *Vector = findAccessedVector(I))
        Sum += hashOperation(I, Vector);
      else if (isa<MemIntrinsic>(I) ||
               (isa<BinaryOperator>(I) && I.getType()->isVectorTy() &&
                I.getType()->isFPOrFPVectorTy()))
        Sum += hashOperation(I, I.getType());
      if (!I.getType()->isFPOrFPVectorTy())
        continue;

      // The operands' order does not matter. Their grouping does, and so does
      // their block, since the code generator fuses only within one.
      uint64_t Operands = 0;
      for (const Value *Operand : I.operands())
        if (const auto *Source = dyn_cast<Instruction>(Operand);
            Source && !isa<PHINode>(I))
          Operands += hash_combine(Expressions.lookup(Source),
                                   Source->getParent() == I.getParent());
      Expressions[&I] = hash_combine(hashOperation(I, I.getType()), Operands);
      Sum += isFastMath(I) ? Expressions[&I] : 0;
    }
  }
  return Sum;
}

} // namespace jitscope
