//===- Passes.cpp - The passes, for opt and clang -------------------------===//

#include "jitscope/Passes.h"
#include "support/Compat.h"

#include JITSCOPE_PASS_PLUGIN_HEADER
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace jitscope;

namespace {
/// Says at exit if a pipeline was built, and none of our passes was in it.
struct Reminder {
  ~Reminder() {
    if (HasPipeline && !HasRun)
      fputs("jitscope: the plugin was loaded, but its passes never ran. Add "
            "'jitscope,jitscope-lower' to the end of the pipeline.\n",
            stderr);
  }

  std::atomic<bool> HasPipeline = false;
  std::atomic<bool> HasRun = false;
};
} // namespace

static Reminder Usage;

static Expected<InstrumentOptions>
checkForPlugin(Expected<InstrumentOptions> Options) {
  if (Options && Options->WritePerfFiles)
    return createStringError(
        "the option perf needs a JIT: perf can read a compiled program itself");
  if (Options && Options->Explain)
    return createStringError("the option explain needs a JIT: give the IR to "
                             "'jitscope run --explain'");
  if (Options && Options->SampleLines)
    return createStringError(
        "the option lines needs a JIT: give the IR to 'jitscope run --lines'");
  return Options;
}

namespace {
/// Ends the default pipelines, which is how clang runs a plugin.
struct AutomaticPass : PassInfoMixin<AutomaticPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) const {
    Usage.HasRun = true;
    if (*PipelineNamesUs)
      return PreservedAnalyses::all();
    Expected<InstrumentOptions> Options =
        checkForPlugin(InstrumentOptions::fromEnvironment());
    if (!Options) {
      M.getContext().emitError(toString(Options.takeError()));
      return PreservedAnalyses::all();
    }
    PreservedAnalyses Preserved = InstrumentPass(*Options).run(M, Analyses);
    Preserved.intersect(LowerPass().run(M, Analyses));
    return Preserved;
  }
  static bool isRequired() { return true; }

  /// In "default<O2>,jitscope<...>" the user has chosen the place and the
  /// options. That is known only once the whole pipeline has been parsed.
  std::shared_ptr<bool> PipelineNamesUs;
};
} // namespace

static bool parsePass(StringRef Name, ModulePassManager &Passes) {
  if (Name == "jitscope-lower") {
    Passes.addPass(LowerPass());
    return true;
  }
  if (!PassBuilder::checkParametrizedPassName(Name, "jitscope"))
    return false;
  Expected<InstrumentOptions> Options =
      checkForPlugin(PassBuilder::parsePassParameters(InstrumentOptions::parse,
                                                      Name, "jitscope"));
  if (!Options) {
    WithColor::error(errs(), "jitscope")
        << toString(Options.takeError()) << '\n';
    return false;
  }
  Passes.addPass(InstrumentPass(std::move(*Options)));
  return true;
}

static void registerPasses(PassBuilder &Builder) {
  Usage.HasPipeline = true;
  auto PipelineNamesUs = std::make_shared<bool>(false);
  Builder.registerPipelineParsingCallback(
      [=](StringRef Name, ModulePassManager &Passes,
          ArrayRef<PassBuilder::PipelineElement>) {
        if (Name.starts_with("jitscope"))
          Usage.HasRun = true;
        bool IsOurs = parsePass(Name, Passes);
        *PipelineNamesUs |= IsOurs;
        return IsOurs;
      });
  Builder.registerOptimizerLastEPCallback(
      [=](ModulePassManager &Passes, auto...) {
        Passes.addPass(AutomaticPass{{}, PipelineNamesUs});
      });
}

extern "C" __attribute__((visibility("default"))) void
__jitscope_get_plugin_info(PassPluginLibraryInfo &Info) {
  Info = {LLVM_PLUGIN_API_VERSION, "jitscope", JITSCOPE_VERSION,
          registerPasses};
}
