//===- Wraparound.cpp - Indices that may be negative ----------------------===//

#include "explain/Wraparound.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace jitscope {

namespace {
struct SignCheck {
  Value *Index;
  /// What the checking instruction gives for an index that is not negative.
  Value *Otherwise;
};
} // namespace

/// The optimiser spells the check in three ways: `i < 0 ? i + n : i`,
/// `i < 0 ? n : 0` and `(i >> 63) & n`.
static std::optional<SignCheck> matchSignCheck(Instruction &I) {
  if (!I.getType()->isIntegerTy())
    return std::nullopt;
  Value *Index = nullptr, *IfNegative = nullptr, *Otherwise = nullptr;
  auto SignBit = m_SpecificInt(I.getType()->getIntegerBitWidth() - 1);
  if (match(&I, m_c_And(m_AShr(m_Value(Index), SignBit), m_Value())))
    return SignCheck{Index, Constant::getNullValue(I.getType())};

  auto IsNegative = m_SpecificICmp(CmpInst::ICMP_SLT, m_Value(Index), m_Zero());
  auto IsNotNegative =
      m_SpecificICmp(CmpInst::ICMP_SGT, m_Value(Index), m_AllOnes());
  if (!match(&I,
             m_Select(IsNegative, m_Value(IfNegative), m_Value(Otherwise))) &&
      !match(&I,
             m_Select(IsNotNegative, m_Value(Otherwise), m_Value(IfNegative))))
    return std::nullopt;
  if (match(Otherwise, m_Zero()) ||
      (Otherwise == Index &&
       match(IfNegative, m_c_Add(m_Specific(Index), m_Value()))))
    return SignCheck{Index, Otherwise};
  return std::nullopt;
}

/// The address that \p Index goes into, after at most a few more operations.
static const GetElementPtrInst *findAddress(const Value &Index) {
  constexpr unsigned MaxOperations = 4;
  SmallVector<std::pair<const Value *, unsigned>> Pending = {{&Index, 0}};
  while (!Pending.empty()) {
    auto [Next, Operations] = Pending.pop_back_val();
    for (const User *Each : Next->users()) {
      if (const auto *Address = dyn_cast<GetElementPtrInst>(Each))
        return Address;
      if (Operations < MaxOperations && isa<BinaryOperator, CastInst>(Each))
        Pending.emplace_back(Each, Operations + 1);
    }
  }
  return nullptr;
}

void removeWraparound(const Loop &L, Analyses &Known, LoopFacts &Facts) {
  for (Instruction *I : listOwnInstructions(L)) {
    std::optional<SignCheck> Check = matchSignCheck(*I);
    const GetElementPtrInst *Address = Check ? findAddress(*I) : nullptr;
    if (!Check || !Address)
      continue;
    // An index that was read from memory needs a gather whatever its sign.
    const auto *Steps =
        dyn_cast<SCEVAddRecExpr>(Known.Evolution.getSCEV(Check->Index));
    if (!Steps || !Steps->isAffine())
      continue;
    if (Steps->getLoop() == &L && L.isInnermost())
      Facts.add(obstacle::IndexWraparound, *Address);
    Known.Evolution.forgetValue(I);
    I->replaceAllUsesWith(Check->Otherwise);
  }
}

} // namespace jitscope
