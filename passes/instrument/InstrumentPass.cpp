//===- InstrumentPass.cpp - Insert opaque probes --------------------------===//

#include "instrument/Allocations.h"
#include "instrument/Descriptors.h"
#include "instrument/GilWaits.h"
#include "instrument/Placement.h"
#include "instrument/Selection.h"
#include "instrument/TailCalls.h"
#include "instrument/Unwinding.h"
#include "jitscope/Passes.h"
#include "support/Attributes.h"
#include "support/Compat.h"
#include "support/Effects.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;

namespace jitscope {

static void remark(const Function &F, StringRef Kind, const Twine &Message) {
  OptimizationRemarkEmitter(&F).emit([&] {
    return OptimizationRemarkMissed("jitscope", Kind, &F)
           << ore::NV("Function", &F) << " " << Message.str();
  });
}

/// Descriptors and tokens are laid out for 64 bits, and a GPU has no runtime.
static bool canLinkRuntime(const Module &M) {
  Triple Target = getTarget(M);
  return Target.isArch64Bit() && M.getDataLayout().getPointerSize() == 8 &&
         !Target.isNVPTX() && !Target.isAMDGPU() && !Target.isSPIRV();
}

namespace {
class Instrumenter {
public:
  Instrumenter(Module &M, const InstrumentOptions &Options)
      : M(M), Options(Options), Descriptors(M), Tails(M),
        Slots(&M, /*ShouldInitializeAllMetadata=*/false) {}

  void probe(const Decision &Chosen);
  void skip(const Decision &Chosen);
  void finish();

private:
  Constant *describeBlocks(const Decision &Chosen, Constant *Descriptor);

  Module &M;
  const InstrumentOptions &Options;
  DescriptorBuilder Descriptors;
  TailCalls Tails;
  ModuleSlotTracker Slots;
  SmallVector<Function *> Changed;
};
} // namespace

Constant *Instrumenter::describeBlocks(const Decision &Chosen,
                                       Constant *Descriptor) {
  if (!Options.CountBlocks || Chosen.Described.Role != JITSCOPE_ROLE_BODY)
    return nullptr;
  return Descriptors.addBlocks(
      Descriptor, BlockList::of(*Chosen.F, Chosen.Described.getId(), Slots));
}

void Instrumenter::probe(const Decision &Chosen) {
  Function &F = *Chosen.F;
  Constant *Descriptor = Descriptors.addProbed(
      F, Chosen.Described, Chosen.IsAlsoInlined ? "inlined in places" : "");
  ProbePlan Plan{.FunctionDescriptor = Descriptor,
                 .BlocksDescriptor = describeBlocks(Chosen, Descriptor),
                 .LastCalls = findForcedTailCalls(F),
                 .ChainedCalls = Tails.findIn(F),
                 .AddCleanupPads = Options.AddCleanupPads};
  if (!Plan.LastCalls.empty())
    remark(F, "TailCall",
           "exits before a tail call, whose callee appears beside it");
  timeGilWaits(F, Plan, Descriptors);
  insertProbes(F, Plan);
  guardJumps(F);
  F.removeFnAttr(attribute::Skipped);
  F.addFnAttr(attribute::Probed);
  Changed.push_back(&F);
}

void Instrumenter::skip(const Decision &Chosen) {
  Function &F = *Chosen.F;
  remark(F, "Skipped", "is skipped: " + Chosen.SkipReason);
  F.addFnAttr(attribute::Skipped, Chosen.SkipReason);
  if (Options.EmitConstructor)
    Descriptors.addSkipped(F, Chosen.Described, Chosen.SkipReason);
  // Its jumps may still cross other functions' probes.
  if (Chosen.CanCallRuntime && guardJumps(F))
    Changed.push_back(&F);
}

void Instrumenter::finish() {
  append_range(Changed, countAllocations(M));
  addEffects(M, Changed, MemoryEffects::inaccessibleMemOnly());
  if (Options.EmitConstructor)
    Descriptors.emitConstructor();
}

PreservedAnalyses InstrumentPass::run(Module &M, ModuleAnalysisManager &) {
  // Decide everything first, since a probe makes a function look big.
  std::vector<Decision> Decisions = selectFunctions(M, Options);
  if (Decisions.empty())
    return PreservedAnalyses::all();
  if (!canLinkRuntime(M)) {
    for (const Decision &Chosen : Decisions)
      remark(*Chosen.F, "Skipped", "is skipped: unsupported target");
    return PreservedAnalyses::all();
  }

  Instrumenter Rewriter(M, Options);
  for (const Decision &Chosen : Decisions) {
    if (Chosen.SkipReason.empty())
      Rewriter.probe(Chosen);
    else
      Rewriter.skip(Chosen);
  }
  Rewriter.finish();
  return PreservedAnalyses::none();
}

} // namespace jitscope
