//===- Attach.cpp - Profiling an ORC JIT ----------------------------------===//

#include "ModuleLines.h"
#include "Splice.h"
#include "instrument/Attributes.h"
#include "instrument/Selection.h"
#include "jitscope/Orc.h"
#include "jitscope/recorder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::orc;

namespace jitscope {

static constexpr StringLiteral RuntimeDylibName = "<jitscope>";
static constexpr StringLiteral LazyPartitionMark = ".submodule.";

/// LLJIT adds these itself, to provide atexit and the like.
static bool isPlatformModule(const Module &M) {
  return StringRef(M.getModuleIdentifier()).starts_with("__standard_lib");
}

/// A module that exports one function is a compilation of that function.
static Description describeModule(const Module &M) {
  SmallVector<const Function *> Exported;
  for (const Function &F : M)
    if (isUserDefinition(F) && !F.hasLocalLinkage())
      Exported.push_back(&F);
  if (isPlatformModule(M))
    return {.Name = "(ORC's own code)", .Role = JITSCOPE_ROLE_INTERNAL};
  if (Exported.size() == 1)
    return Description::of(*Exported.front());
  StringRef Name =
      StringRef(M.getModuleIdentifier()).split(LazyPartitionMark).first;
  return {.Name = Name.empty() ? "(unnamed module)" : Name.str(),
          .Role = JITSCOPE_ROLE_MODULE};
}

static void declareSkipped(const Module &M) {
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
    jitscope_declare(&Descriptor, /*called_directly=*/true);
  }
}

/// An ObjectCache usually keys on the module's identifier. Under the plain one,
/// it would hand probed code to a later run that has no runtime.
static std::string getCacheSuffix(const InstrumentOptions &Options) {
  std::string Key =
      join_items(';', utostr(JITSCOPE_PROBE_ABI_VERSION),
                 utostr(Options.MinSize), join(Options.Include, ","),
                 join(Options.Exclude, ","), utostr(Options.CountBlocks),
                 utostr(Options.AddCleanupPads), utostr(Options.NamedOnly));
  return ".jitscope-" + utohexstr(uint32_t(xxh3_64bits(Key)));
}

namespace {
class ProfilingHooks : public CompileHooks {
public:
  ProfilingHooks(InstrumentOptions Options, JITDylib &Runtime)
      : Options(std::move(Options)), Runtime(Runtime) {}

  void aroundEmit(ThreadSafeModule &Module, JITDylib &Target,
                  function_ref<void()> Continue) override;
  Object aroundCompile(Module &M, function_ref<Object()> Continue) override;

private:
  InstrumentOptions Options;
  JITDylib &Runtime;
};

struct Progress {
  bool IsRecorded = false;
  bool HasObject = false;
  std::shared_ptr<ModuleLines> Lines;
};
} // namespace

/// Linking one module can compile another on the same thread.
static thread_local Progress *Innermost;

void ProfilingHooks::aroundEmit(ThreadSafeModule &Module, JITDylib &Target,
                                function_ref<void()> Continue) {
  // Last, so that the host's own definitions win. This form adds it only once.
  Target.addToLinkOrder(makeJITDylibSearchOrder({&Runtime}));

  Description Described = Module.withModuleDo(describeModule);
  bool IsLazy = Module.withModuleDo([](const llvm::Module &M) {
    return StringRef(M.getModuleIdentifier()).contains(LazyPartitionMark);
  });
  jitscope_function Descriptor = Described.toDescriptor();
  Progress Current{.IsRecorded = jitscope_compile_begin(&Descriptor, nullptr,
                                                        "optimise") == 0};
  SaveAndRestore Nesting(Innermost, &Current);
  Continue();
  ModuleLines::addWhenLinked(Current.Lines, Target);
  if (Current.IsRecorded)
    jitscope_compile_end(JITSCOPE_CACHE_OFF, IsLazy ? "on first call" : nullptr,
                         Current.HasObject ? nullptr : "no code was generated");
}

static void setPhase(const char *Name) {
  if (Innermost->IsRecorded)
    jitscope_compile_phase(Name);
}

CompileHooks::Object
ProfilingHooks::aroundCompile(Module &M, function_ref<Object()> Continue) {
  // The host has bypassed the transform layer, so the runtime is not linked.
  if (!Innermost || Innermost->HasObject)
    return Continue();

  if (!isPlatformModule(M)) {
    setPhase("instrument");
    ModuleAnalysisManager Analyses;
    InstrumentPass(Options).run(M, Analyses);
    declareSkipped(M);
    LowerPass().run(M, Analyses);
    M.setModuleIdentifier(M.getModuleIdentifier() + getCacheSuffix(Options));
    if (Options.SampleLines)
      Innermost->Lines = std::make_shared<ModuleLines>(M);
  }
  setPhase("codegen");
  Object Result = Continue();
  Innermost->HasObject = bool(Result);
  if (Result && Innermost->Lines) {
    setPhase("instrument");
    Innermost->Lines->read(**Result);
  }
  setPhase("link");
  return Result;
}

Error attach(LLJIT &Jit, InstrumentOptions Options) {
  ExecutionSession &Session = Jit.getExecutionSession();
  if (Session.getJITDylibByName(RuntimeDylibName))
    return createStringError("jitscope is already attached to this JIT");

  SymbolMap Symbols;
  for (const jitscope_symbol *S = jitscope_get_symbols(); S->name; ++S)
    Symbols[Jit.mangleAndIntern(S->name)] = {ExecutorAddr::fromPtr(S->address),
                                             JITSymbolFlags::Exported};
  JITDylib &Runtime = Session.createBareJITDylib(RuntimeDylibName.str());
  if (Error Failure = Runtime.define(absoluteSymbols(std::move(Symbols))))
    return Failure;

  // ORC has collected the constructors by the time that the pass runs.
  Options.EmitConstructor = false;
  __jitscope_module_loaded(nullptr, 0);
  if (Options.SampleLines)
    jitscope_set_line_modes(JITSCOPE_SAMPLE_LINES);
  splice(Jit, std::make_unique<ProfilingHooks>(std::move(Options), Runtime));
  return Error::success();
}

Error attach(LLJIT &Jit) {
  Expected<InstrumentOptions> Options = InstrumentOptions::fromEnvironment();
  return Options ? attach(Jit, std::move(*Options)) : Options.takeError();
}

} // namespace jitscope
