//===- GilWaits.cpp - Timing calls that take Python's lock ----------------===//

#include "instrument/GilWaits.h"
#include "support/Attributes.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace jitscope {

static bool needsProbes(CallInst &Call, const ProbePlan &Plan) {
  // A callee that was inlined here may have brought its probes along.
  if (!Call.hasFnAttr(attribute::TakesGil) ||
      Call.hasFnAttr(attribute::Counted))
    return false;
  // Nothing may come between a tail call and its return.
  return !is_contained(Plan.LastCalls, &Call) &&
         !is_contained(Plan.ChainedCalls, &Call);
}

void timeGilWaits(Function &F, const ProbePlan &Plan,
                  DescriptorBuilder &Descriptors) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !needsProbes(*Call, Plan))
      continue;
    IRBuilder<> Builder(Call);
    CallInst *Token =
        createProbeCall(Builder, Probe::Enter, {Descriptors.getGilWait()});
    Builder.SetInsertPoint(Call->getNextNode());
    createProbeCall(Builder, Probe::Exit, {Token});
    Call->addFnAttr(Attribute::get(F.getContext(), attribute::Counted));
  }
}

} // namespace jitscope
