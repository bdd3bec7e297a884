//===- Profiling.cpp - What every profiled ORC JIT does -------------------===//

#include "Profiling.h"
#include "ModuleLines.h"
#include "jit/WholeModule.h"
#include "jitscope/recorder.h"
#include "lines/Tagging.h"
#include "schema/Message.h"
#include "support/Compat.h"

#include JITSCOPE_ABSOLUTE_SYMBOLS_HEADER
#include "llvm/ExecutionEngine/Orc/Mangling.h"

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

static Description describeEmitted(const Module &M) {
  if (isPlatformModule(M))
    return {.Name = "(ORC's own code)", .Role = JITSCOPE_ROLE_INTERNAL};
  return describeModule(
      M, StringRef(M.getModuleIdentifier()).split(LazyPartitionMark).first);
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

  Description Described = Module.withModuleDo(describeEmitted);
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

void Emission::instrument(Module &M, const InstrumentOptions &Options) {
  if (!isPlatformModule(M)) {
    setPhase("instrument");
    instrumentForJit(M, Options, jitscope_declare);
    if (Options.SampleLines) {
      Lines = std::make_shared<ModuleLines>(M, Options);
      tagInstructions(M);
    }
    lowerForJit(M, Options);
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
