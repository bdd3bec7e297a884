//===- InstrumentPass.cpp - Insert opaque probes --------------------------===//

#include "instrument/Attributes.h"
#include "instrument/Descriptors.h"
#include "instrument/Placement.h"
#include "instrument/Selection.h"
#include "jitscope/Passes.h"
#include "support/Effects.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitscope {

PreservedAnalyses InstrumentPass::run(Module &M, ModuleAnalysisManager &) {
  // Decide everything first, since a probe makes a function look big.
  std::vector<Decision> Decisions = selectFunctions(M, Options);
  if (Decisions.empty())
    return PreservedAnalyses::all();

  DescriptorBuilder Descriptors(M);
  SmallVector<Function *> Probed;
  for (const auto &[F, Described, SkipReason] : Decisions) {
    if (SkipReason.empty()) {
      insertProbes(*F, Descriptors.addProbed(*F, Described));
      F->addFnAttr(attribute::Probed);
      Probed.push_back(F);
      continue;
    }
    F->addFnAttr(attribute::Skipped, SkipReason);
    if (Options.EmitConstructor)
      Descriptors.addSkipped(*F, Described, SkipReason);
  }

  addEffects(M, Probed, MemoryEffects::inaccessibleMemOnly());
  if (Options.EmitConstructor)
    Descriptors.emitConstructor();
  return PreservedAnalyses::none();
}

} // namespace jitscope
