//===- Precision.cpp - Floats that are widened and narrowed ---------------===//

#include "explain/Precision.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace jitscope {

static bool isDouble(const Value &V) {
  return V.getType()->getScalarType()->isDoubleTy();
}

/// The first operation on a widened float, among those that lead to \p Result.
/// Null if they also take doubles from memory or from an earlier iteration, as
/// their precision is then likely to be meant.
static const Instruction *findWidened(const Instruction &Result,
                                      const Loop &L) {
  const Instruction *First = nullptr;
  SmallSetVector<const Instruction *, 16> Inputs;
  Inputs.insert(&Result);
  for (size_t Next = 0; Next < Inputs.size(); ++Next) {
    const Instruction *I = Inputs[Next];
    if (isa<LoadInst>(I) ||
        (isa<PHINode>(I) && I->getParent() == L.getHeader()) ||
        (isa<CallBase>(I) && any_of(I->operands(), [](const Value *V) {
           return !isa<Function>(V) && V->getType()->isPtrOrPtrVectorTy();
         })))
      return nullptr;
    for (const Value *Operand : I->operands()) {
      const auto *Input = dyn_cast<Instruction>(Operand);
      if (!Input || !isDouble(*Input) || !L.contains(Input))
        continue;
      if (!isa<FPExtInst>(Input))
        Inputs.insert(Input);
      else if (I != &Result && !isa<PHINode, SelectInst>(I))
        First = I;
    }
  }
  return First;
}

void inspectPrecision(const Loop &L, LoopFacts &Facts) {
  for (const Instruction *I : listOwnInstructions(L))
    if (isa<FPTruncInst>(I) && isDouble(*I->getOperand(0)))
      if (const Instruction *Widened = findWidened(*I, L))
        Facts.add(obstacle::MixedPrecision, *Widened);
}

} // namespace jitscope
