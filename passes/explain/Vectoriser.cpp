//===- Vectoriser.cpp - Asking LLVM's loop vectoriser ---------------------===//

#include "explain/Vectoriser.h"
#include "support/Compat.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Vectorize/LoopVectorizationLegality.h"

using namespace llvm;

namespace jitscope {

static bool isArithmetic(const Instruction &I) {
  // No processor has vectors of long doubles.
  if (I.getType()->getScalarSizeInBits() > 64)
    return false;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call ? Call->getIntrinsicID() == Intrinsic::fmuladd
              : isa<BinaryOperator>(I) && isa<FPMathOperator>(I);
}

InstructionSet allowReordering(Function &F) {
  InstructionSet Ordered;
  for (Instruction &I : instructions(F))
    if (isArithmetic(I) && !I.hasAllowReassoc()) {
      Ordered.insert(&I);
      I.setFast(true);
    }
  // The vectoriser takes one `if (c) sum += x`, and not the chain of them that
  // unrolling has made. The condition makes no difference to what is legal.
  for (Instruction &I : instructions(F))
    if (auto *Choice = dyn_cast<SelectInst>(&I))
      for (auto [Updated, Kept] :
           {std::pair(Choice->getTrueValue(), Choice->getFalseValue()),
            std::pair(Choice->getFalseValue(), Choice->getTrueValue())})
        if (Ordered.contains(Updated) && Updated->hasOneUse() &&
            is_contained(cast<User>(Updated)->operands(), Kept)) {
          Choice->replaceAllUsesWith(Updated);
          Choice->setOperand(1, PoisonValue::get(I.getType()));
          Choice->setOperand(2, PoisonValue::get(I.getType()));
          break;
        }
  return Ordered;
}

namespace {
/// Later remarks tend to follow from the first.
struct KeepFirstRemark final : DiagnosticHandler {
  explicit KeepFirstRemark(Obstacle &Kept) : Kept(Kept) {}
  bool isAnalysisRemarkEnabled(StringRef) const override { return true; }
  bool isAnyRemarkEnabled() const override { return true; }
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
        Remark && Kept.Subject.empty()) {
      std::string Whole = Remark->getMsg();
      StringRef Text = StringRef(Whole).split('\n').first;
      Text.consume_front("loop not vectorized: ");
      Kept.Subject = Remark->getRemarkName();
      Kept.Text = Text;
    }
    return true;
  }

  Obstacle &Kept;
};
} // namespace

/// The first operation of \p Ordered that works on the value which \p Carried
/// brings from the iteration before.
static const Instruction *findOrderedUser(const PHINode &Carried, const Loop &L,
                                          const InstructionSet &Ordered) {
  for (const User *Each : Carried.users())
    if (Ordered.contains(Each) && L.contains(cast<Instruction>(Each)))
      return cast<Instruction>(Each);
  return nullptr;
}

/// The vectoriser would check at run time that two accesses do not overlap. If
/// they are to the same array, as in a[i] = a[i - lag], that is likely to fail.
static bool checksAnArrayAgainstItself(const LoopAccessInfo &Accesses,
                                       ScalarEvolution &Evolution) {
  const RuntimePointerChecking &Checking =
      *Accesses.getRuntimePointerChecking();
  auto GetArray = [&](const RuntimeCheckingPtrGroup *Group) {
    return Evolution.getPointerBase(
        Checking.getPointerInfo(Group->Members.front()).Expr);
  };
  return any_of(Checking.getChecks(), [&](const RuntimePointerCheck &Pair) {
    return GetArray(Pair.first) == GetArray(Pair.second);
  });
}

void askVectoriser(Loop &L, Analyses &Known, const InstructionSet &Ordered,
                   LoopFacts &Facts) {
  Function &F = *L.getHeader()->getParent();
  simplifyLoop(&L, &Known.Dominators, &Known.Loops, &Known.Evolution,
               &Known.Assumptions, nullptr, /*PreserveLCSSA=*/false);
  if (!L.isInnermost())
    return;
  formLCSSARecursively(L, Known.Dominators, &Known.Loops, &Known.Evolution);

  BasicAAResult ByAddress(F.getDataLayout(), F, Known.Library,
                          Known.Assumptions, &Known.Dominators);
  auto ByType =
      TypeBasedAAResult(JITSCOPE_AFTER_LLVM_19(/*UsingTypeSanitizer=*/false));
  ScopedNoAliasAAResult ByScope;
  AAResults Aliases(Known.Library);
  Aliases.addAAResult(ByAddress);
  Aliases.addAAResult(ByType);
  Aliases.addAAResult(ByScope);
  LoopAccessInfoManager Accesses(
      Known.Evolution, Aliases, Known.Dominators, Known.Loops, &Known.Target,
      &Known.Library JITSCOPE_AFTER_LLVM_21(, &Known.Assumptions));

  OptimizationRemarkEmitter Remarks(&F, nullptr);
  PredicatedScalarEvolution Predicated(Known.Evolution, L);
  LoopVectorizationRequirements Requirements;
  LoopVectorizeHints Hints(&L, /*InterleaveOnlyWhenForced=*/true, Remarks);
  if (Hints.getWidth().isScalar())
    return Facts.add({obstacle::Remark, nullptr, "MissedExplicitlyDisabled",
                      "vectorization is explicitly disabled"});
  DemandedBits Bits(F, Known.Assumptions, Known.Dominators);
  LoopVectorizationLegality Legality(
      &L, Predicated, &Known.Dominators, &Known.Target, &Known.Library, &F,
      Accesses, &Known.Loops, &Remarks, &Requirements, &Hints, &Bits,
      &Known.Assumptions, JITSCOPE_LAST_LEGALITY_ARGUMENTS(&Aliases));

  Obstacle Objection{obstacle::Remark};
  std::unique_ptr<DiagnosticHandler> Usual =
      F.getContext().getDiagnosticHandler();
  F.getContext().setDiagnosticHandler(
      std::make_unique<KeepFirstRemark>(Objection));
  bool IsLegal = Legality.canVectorize(/*UseVPlanNativePath=*/false);
  F.getContext().setDiagnosticHandler(std::move(Usual));
  // This is the last test, and a loop needs those checks only once it is
  // unrolled.
  if (!IsLegal && Objection.Subject != "TooManySCEVRunTimeChecks")
    return Facts.add(std::move(Objection));
  if (checksAnArrayAgainstItself(*Legality.getLAI(), Known.Evolution))
    return Facts.add({obstacle::Remark, nullptr, "UnsafeDep"});

  for (PHINode &Carried : L.getHeader()->phis())
    if (Legality.isReductionVariable(&Carried) ||
        Legality.isInductionPhi(&Carried))
      if (const Instruction *Step = findOrderedUser(Carried, L, Ordered))
        Facts.add(obstacle::ReductionOrder, *Step);
}

} // namespace jitscope
