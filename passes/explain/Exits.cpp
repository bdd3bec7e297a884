//===- Exits.cpp - Ways out of a loop before its end ----------------------===//

#include "explain/Exits.h"

#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace jitscope {

void EarlyExit::remove() const {
  Branch->setCondition(
      ConstantInt::getBool(Branch->getContext(), Leaving == 1));
  ConstantFoldTerminator(Branch->getParent());
}

static unsigned getLine(const Instruction &I) {
  return I.getDebugLoc() ? I.getDebugLoc().getLine() : 0;
}

/// Numba compares each divisor with zero, on the line of the division.
static const Instruction *findCheckedDivision(Value *Condition, const Loop &L) {
  Value *Left = nullptr, *Right = nullptr;
  if (match(Condition, m_LogicalOp(m_Value(Left), m_Value(Right)))) {
    const Instruction *Division = findCheckedDivision(Left, L);
    return Division && findCheckedDivision(Right, L) ? Division : nullptr;
  }
  const auto *Test = dyn_cast<CmpInst>(Condition);
  if (!Test || !match(Test->getOperand(1), m_Zero()))
    return nullptr;
  for (const Instruction *I : listOwnInstructions(L))
    if ((I->getOpcode() == Instruction::FDiv || I->isIntDivRem()) &&
        getLine(*I) == getLine(*Test))
      return I;
  return nullptr;
}

SmallVector<EarlyExit> findEarlyExits(const Loop &L, Analyses &Known,
                                      LoopFacts &Facts) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  auto IsCounted = [&](const BasicBlock *Block) {
    return !isa<SCEVCouldNotCompute>(Known.Evolution.getExitCount(&L, Block));
  };
  if (none_of(Exiting, IsCounted))
    return {};

  SmallVector<EarlyExit> Exits;
  for (BasicBlock *Block : Exiting) {
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || IsCounted(Block))
      continue;
    Exits.push_back({Branch, L.contains(Branch->getSuccessor(0))});
    const auto *Test = dyn_cast<CmpInst>(Branch->getCondition());
    if (const Instruction *Division =
            findCheckedDivision(Branch->getCondition(), L))
      Facts.add(obstacle::ZeroCheck, *Division);
    else if (Test && getLine(*Test))
      Facts.add(obstacle::EarlyExit, *Test);
    else
      Facts.add(obstacle::EarlyExit, *Branch);
  }
  return Exits;
}

} // namespace jitscope
