//===- Plugin.cpp - The passes, for opt -----------------------------------===//

#include "jitscope/Passes.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace jitscope;

static bool parsePass(StringRef Name, ModulePassManager &Passes,
                      ArrayRef<PassBuilder::PipelineElement>) {
  if (Name == "jitscope-lower") {
    Passes.addPass(LowerPass());
    return true;
  }
  if (!PassBuilder::checkParametrizedPassName(Name, "jitscope"))
    return false;
  Expected<InstrumentOptions> Options = PassBuilder::parsePassParameters(
      InstrumentOptions::parse, Name, "jitscope");
  if (!Options) {
    WithColor::error(errs(), "jitscope")
        << toString(Options.takeError()) << '\n';
    return false;
  }
  Passes.addPass(InstrumentPass(std::move(*Options)));
  return true;
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "jitscope", JITSCOPE_VERSION,
          [](PassBuilder &Builder) {
            Builder.registerPipelineParsingCallback(parsePass);
          }};
}
