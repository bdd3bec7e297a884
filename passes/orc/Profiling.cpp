//===- Profiling.cpp - What every profiled ORC JIT does -------------------===//

#include "Profiling.h"
#include "ModuleLines.h"
#include "instrument/Selection.h"
#include "jitscope/recorder.h"
#include "lines/Tagging.h"
#include "schema/Message.h"
#include "support/Attributes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/Mangling.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::orc;

namespace jitscope {

static constexpr StringLiteral RuntimeDylibName = "<jitscope>";
static constexpr StringLiteral LazyPartitionMark = ".submodule.";

bool isProfiled(ExecutionSession &Session) {
  return Session.getJITDylibByName(RuntimeDylibName);
}

static Error defineRuntime(ExecutionSession &Session,
                           const DataLayout &Layout) {
  MangleAndInterner Mangle(Session, Layout);
  SymbolMap Symbols;
  for (const jitscope_symbol *S = jitscope_get_symbols(); S->name; ++S)
    Symbols[Mangle(S->name)] = {ExecutorAddr::fromPtr(S->address),
                                JITSymbolFlags::Exported};
  return Session.createBareJITDylib(RuntimeDylibName.str())
      .define(absoluteSymbols(std::move(Symbols)));
}

Error startProfiling(ExecutionSession &Session, const DataLayout &Layout,
                     const InstrumentOptions &Options) {
  if (!isProfiled(Session))
    if (Error Failure = defineRuntime(Session, Layout))
      return Failure;

  // This starts a recording, unless the host has started one itself.
  __jitscope_module_loaded(nullptr, 0);
  if (Options.SampleLines)
    jitscope_set_line_modes(JITSCOPE_SAMPLE_LINES);
  return Error::success();
}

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
  std::string Key = join_items(
      ';', utostr(JITSCOPE_PROBE_ABI_VERSION), utostr(Options.MinSize),
      join(Options.Include, ","), join(Options.Exclude, ","),
      utostr(Options.CountBlocks), utostr(Options.AddCleanupPads),
      utostr(Options.NamedOnly), utostr(Options.SampleLines));
  return ".jitscope-" + utohexstr(uint32_t(xxh3_64bits(Key)));
}

/// Linking one module can compile another on the same thread, so emissions
/// nest.
static thread_local Emission *Innermost;

Emission::Emission(ThreadSafeModule &Module, JITDylib &Target,
                   const char *FirstPhase)
    : Target(Target), Outer(std::exchange(Innermost, this)) {
  // The runtime comes last, so that the host's own definitions win. This form
  // of addToLinkOrder adds it only once.
  if (JITDylib *Runtime =
          Target.getExecutionSession().getJITDylibByName(RuntimeDylibName))
    Target.addToLinkOrder(makeJITDylibSearchOrder({Runtime}));

  Description Described = Module.withModuleDo(describeModule);
  IsLazy = Module.withModuleDo([](const llvm::Module &M) {
    return StringRef(M.getModuleIdentifier()).contains(LazyPartitionMark);
  });
  jitscope_function Descriptor = Described.toDescriptor();
  IsRecorded = jitscope_compile_begin(&Descriptor, nullptr, FirstPhase) == 0;
}

Emission::~Emission() {
  ModuleLines::addWhenLinked(Lines, Target);
  if (IsRecorded)
    jitscope_compile_end(JITSCOPE_CACHE_OFF,
                         IsLazy ? Message(Code::OnFirstCall).pack().c_str()
                                : nullptr,
                         HasFailed ? "no code was generated" : nullptr);
  Innermost = Outer;
}

Emission *Emission::getAwaitingCode() {
  return Innermost && !Innermost->HasReachedCompiler ? Innermost : nullptr;
}

void Emission::setPhase(const char *Name) const {
  if (IsRecorded)
    jitscope_compile_phase(Name);
}

void Emission::instrument(Module &M, InstrumentOptions Options) {
  if (!isPlatformModule(M)) {
    setPhase("instrument");
    // ORC collects a module's constructors when the module is added, so one
    // that the pass added now would never run.
    Options.EmitConstructor = false;
    ModuleAnalysisManager Analyses;
    InstrumentPass(Options).run(M, Analyses);
    declareSkipped(M);
    if (Options.SampleLines) {
      Lines = std::make_shared<ModuleLines>(M, Options);
      tagInstructions(M);
    }
    LowerPass().run(M, Analyses);
    M.setModuleIdentifier(M.getModuleIdentifier() + getCacheSuffix(Options));
  }
  setPhase("codegen");
}

Emission::Object Emission::generateCode(IRCompileLayer::IRCompiler &Compiler,
                                        Module &M) {
  HasReachedCompiler = true;
  Object Result = Compiler(M);
  if (!Result) {
    setFailed();
  } else if (Lines) {
    setPhase("instrument");
    Lines->read(**Result);
  }
  setPhase("link");
  return Result;
}

} // namespace jitscope
