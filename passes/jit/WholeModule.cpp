//===- WholeModule.cpp - What a JIT needs to know of a module -------------===//

#include "jit/WholeModule.h"
#include "instrument/Selection.h"
#include "support/Attributes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitscope {

Description describeModule(const Module &M, StringRef Name) {
  SmallVector<const Function *> Exported;
  for (const Function &F : M)
    if (isUserDefinition(F) && !F.hasLocalLinkage())
      Exported.push_back(&F);
  if (Exported.size() == 1)
    return Description::of(*Exported.front());
  return {.Name = Name.empty() ? "(unnamed module)" : Name.str(),
          .Role = JITSCOPE_ROLE_MODULE};
}

void instrumentForJit(Module &M, InstrumentOptions Options,
                      Declare DeclareSkipped) {
  // ORC collects a module's constructors when the module is added, and other
  // JITs may run none. So one that the pass added now might never run.
  Options.EmitConstructor = false;
  ModuleAnalysisManager Analyses;
  InstrumentPass(std::move(Options)).run(M, Analyses);

  for (const Function &F : M) {
    if (F.isDeclaration() || !F.hasFnAttribute(attribute::Skipped))
      continue;
    Description Described = Description::of(F);
    std::string Symbol = F.getName().str();
    std::string Reason =
        F.getFnAttribute(attribute::Skipped).getValueAsString().str();
    jitscope_function Descriptor = Described.toDescriptor();
    Descriptor.symbol = Symbol.c_str();
    Descriptor.skipped = Reason.c_str();
    DeclareSkipped(&Descriptor, /*called_directly=*/true);
  }
}

/// An ObjectCache usually keys on the module's identifier. Under the plain one,
/// it would hand probed code to a later run that has no runtime.
static std::string getCacheSuffix(const InstrumentOptions &Options) {
  std::string Key = join_items(
      ';', utostr(JITSCOPE_PROBE_ABI_VERSION), utostr(Options.MinSize),
      join(Options.Include, ","), join(Options.Exclude, ","),
      utostr(Options.CountBlocks), utostr(Options.AddCleanupPads),
      utostr(Options.NamedOnly), utostr(Options.SampleLines));
  // lli's cache drops the last extension.
  return ".jitscope-" + utohexstr(uint32_t(xxh3_64bits(Key))) + ".probed";
}

void lowerForJit(Module &M, const InstrumentOptions &Options) {
  ModuleAnalysisManager Analyses;
  LowerPass().run(M, Analyses);
  M.setModuleIdentifier(M.getModuleIdentifier() + getCacheSuffix(Options));
}

} // namespace jitscope
