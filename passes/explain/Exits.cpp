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

/// The comparison that decides \p Branch. The optimiser may have joined it with
/// the loop's own test, which is the one that reads no data.
static const Instruction &findTest(const BranchInst &Branch) {
  const Instruction *Found = &Branch;
  SmallVector<Value *> Pending = {Branch.getCondition()};
  while (!Pending.empty()) {
    Value *Next = Pending.pop_back_val(), *Left = nullptr, *Right = nullptr;
    if (match(Next, m_LogicalOp(m_Value(Left), m_Value(Right))))
      Pending.append({Left, Right});
    else if (const auto *Test = dyn_cast<CmpInst>(Next);
             Test && getLine(*Test) &&
             (Found == &Branch ||
              any_of(Test->operand_values(), IsaPred<LoadInst>)))
      Found = Test;
  }
  return *Found;
}

SmallVector<EarlyExit> findEarlyExits(const Loop &L, Analyses &Known,
                                      LoopFacts &Facts) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  auto IsCounted = [&](const BasicBlock *Block) {
    return !isa<SCEVCouldNotCompute>(Known.Evolution.getExitCount(&L, Block));
  };
  const BasicBlock *LastCounted = nullptr;
  for (const BasicBlock *Block : Exiting)
    if (IsCounted(Block) &&
        (!LastCounted || Known.Dominators.dominates(LastCounted, Block)))
      LastCounted = Block;
  if (!LastCounted)
    return {};
  // zip() has an exit for each array. Indexing them instead removes all but
  // one, so those are no obstacle of their own.
  bool Iterates = Facts.has(obstacle::HiddenLayout);

  SmallVector<EarlyExit> Exits;
  for (BasicBlock *Block : Exiting) {
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || (IsCounted(Block) && (!Iterates || Block == LastCounted)))
      continue;
    Exits.push_back({Branch, L.contains(Branch->getSuccessor(0))});
    if (IsCounted(Block))
      continue;
    if (const Instruction *Division =
            findCheckedDivision(Branch->getCondition(), L))
      Facts.add(obstacle::ZeroCheck, *Division);
    else
      Facts.add(obstacle::EarlyExit, findTest(*Branch));
  }
  return Exits;
}

} // namespace jitscope
