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

/// The optimiser may have joined several conditions in one branch.
static SmallVector<const Value *> listConditions(const BranchInst &Branch) {
  SmallVector<const Value *> Conditions;
  SmallVector<Value *> Pending = {Branch.getCondition()};
  while (!Pending.empty()) {
    Value *Next = Pending.pop_back_val(), *Left = nullptr, *Right = nullptr;
    if (match(Next, m_LogicalOp(m_Value(Left), m_Value(Right))))
      Pending.append({Left, Right});
    else
      Conditions.push_back(Next);
  }
  return Conditions;
}

/// Numba compares each divisor with zero, on the line of the division.
static const Instruction *findCheckedDivision(const Value *Condition,
                                              const Loop &L) {
  const auto *Test = dyn_cast<CmpInst>(Condition);
  if (!Test || !match(Test->getOperand(1), m_Zero()))
    return nullptr;
  for (const Instruction *I : listOwnInstructions(L))
    if ((I->getOpcode() == Instruction::FDiv || I->isIntDivRem()) &&
        getLine(*I) == getLine(*Test))
      return I;
  return nullptr;
}

static void addExit(const BranchInst &Branch, const Loop &L, Analyses &Known,
                    LoopFacts &Facts) {
  bool IsNamed = false;
  for (const Value *Condition : listConditions(Branch)) {
    const auto *Test = dyn_cast<CmpInst>(Condition);
    auto IsCounter = [&](Value *V) {
      return Known.Evolution.isSCEVable(V->getType()) &&
             Known.Evolution.hasComputableLoopEvolution(
                 Known.Evolution.getSCEV(V), &L);
    };
    if (const Instruction *Division = findCheckedDivision(Condition, L))
      Facts.add(obstacle::ZeroCheck, *Division);
    else if (Test &&
             (IsCounter(Test->getOperand(0)) || IsCounter(Test->getOperand(1))))
      continue;
    else
      Facts.add(obstacle::EarlyExit,
                Test && getLine(*Test) ? cast<Instruction>(*Test) : Branch);
    IsNamed = true;
  }
  if (!IsNamed)
    Facts.add(obstacle::EarlyExit, Branch);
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
    if (!IsCounted(Block))
      addExit(*Branch, L, Known, Facts);
  }
  return Exits;
}

} // namespace jitscope
