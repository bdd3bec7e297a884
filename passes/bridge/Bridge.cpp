//===- Bridge.cpp - The C ABI of bridge.h ---------------------------------===//

#include "jitscope/bridge.h"
#include "host.h"
#include "jit/WholeModule.h"
#include "jitscope/Passes.h"
#include "lines/LostLines.h"
#include "lines/Tagging.h"
#include "lower/Strip.h"
#include "small/Harm.h"
#include "small/Sums.h"
#include "support/Attributes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace jitscope;

struct jitscope_module {
  int fail(const Twine &Cause) {
    Message = Cause.str();
    return 1;
  }

  LLVMContext Context;
  std::unique_ptr<Module> IR = std::make_unique<Module>("", Context);
  InstrumentOptions Options;
  /// Errors that LLVM reported on the side, which fail the next write.
  std::string Diagnostics;
  /// What the pointers handed to the caller point into.
  std::string Message;
  std::string Output;
};

/// Replaces LLVM's default handler, which would end the host on an error.
static void collectDiagnostic(const DiagnosticInfo *Info, void *Diagnostics) {
  if (Info->getSeverity() != DS_Error)
    return;
  raw_string_ostream OS(*static_cast<std::string *>(Diagnostics));
  DiagnosticPrinterRawOStream Printer(OS);
  Info->print(Printer);
  OS << '\n';
}

static std::string copyOrEmpty(const char *Text) { return Text ? Text : ""; }

int jitscope_bridge_llvm_major() { return LLVM_VERSION_MAJOR; }

int jitscope_bridge_probe_abi_version() { return JITSCOPE_PROBE_ABI_VERSION; }

jitscope_module *jitscope_bridge_create() {
  auto *M = new jitscope_module;
  M->Context.setDiagnosticHandlerCallBack(collectDiagnostic, &M->Diagnostics);
  return M;
}

void jitscope_bridge_dispose(jitscope_module *M) { delete M; }

const char *jitscope_bridge_error(const jitscope_module *M) {
  return M->Message.c_str();
}

int jitscope_bridge_set_options(jitscope_module *M, const char *Text) {
  Expected<InstrumentOptions> Options =
      InstrumentOptions::parse(copyOrEmpty(Text));
  if (!Options)
    return M->fail(toString(Options.takeError()));
  M->Options = std::move(*Options);
  return 0;
}

int jitscope_bridge_read(jitscope_module *M, const void *Bitcode, size_t Size) {
  MemoryBufferRef Buffer({static_cast<const char *>(Bitcode), Size}, "");
  Expected<std::unique_ptr<Module>> IR = parseBitcodeFile(Buffer, M->Context);
  if (!IR)
    return M->fail("cannot read the bitcode: " + toString(IR.takeError()));
  M->IR = std::move(*IR);
  return 0;
}

int jitscope_bridge_describe(jitscope_module *M,
                             const jitscope_function *Given) {
  std::string Symbol = copyOrEmpty(Given->symbol);
  Function *F = M->IR->getFunction(Symbol);
  if (!F || F->isDeclaration())
    return M->fail("the module does not define '" + Symbol + "'");
  if (Given->role > JITSCOPE_ROLE_LOOP && Given->role != JITSCOPE_ROLE_LAUNCHER)
    return M->fail("'" + Symbol + "' is neither a body nor a wrapper");
  Description{copyOrEmpty(Given->name), copyOrEmpty(Given->signature),
              copyOrEmpty(Given->file), Given->line, jitscope_role(Given->role)}
      .attachTo(*F);
  return 0;
}

void jitscope_bridge_set_attribute(jitscope_module *M, const char *Symbol,
                                   const char *Key, const char *Value) {
  if (Function *F = M->IR->getFunction(copyOrEmpty(Symbol)))
    F->addFnAttr(copyOrEmpty(Key), copyOrEmpty(Value));
}

void jitscope_bridge_instrument(jitscope_module *M) {
  InstrumentOptions Options = M->Options;
  if (Options.SampleLines)
    restoreLostLines(*M->IR);
  Options.NamedOnly = true;
  Options.EmitConstructor = false;
  ModuleAnalysisManager Analyses;
  InstrumentPass(std::move(Options)).run(*M->IR, Analyses);
}

const char *__jitscope_bridge_probe_all(jitscope_module *M, const char *Name,
                                        Declare DeclareSkipped) {
  M->IR->setModuleIdentifier(Name);
  instrumentForJit(*M->IR, M->Options, DeclareSkipped);
  lowerForJit(*M->IR, M->Options);
  return M->IR->getModuleIdentifier().c_str();
}

static std::string joinSymbols(const StringSet<> &Symbols) {
  return join(Symbols.keys(), " ");
}

const char *__jitscope_bridge_add_sums(jitscope_module *M,
                                       const char *Callees) {
  StringSet<> Symbols;
  for (StringRef Symbol : split(Callees, ' '))
    Symbols.insert(Symbol);
  M->Message = joinSymbols(addSums(*M->IR, Symbols));
  return M->Message.c_str();
}

const char *__jitscope_bridge_settle_sums(jitscope_module *M) {
  Verdict Result = settleSums(*M->IR);
  M->Message = joinSymbols(Result.Lost) + '\n' + joinSymbols(Result.Doubtful);
  return M->Message.c_str();
}

uint64_t __jitscope_bridge_hash_arithmetic(const jitscope_module *M) {
  return hashArithmetic(*M->IR);
}

const char *jitscope_bridge_skip_reason(jitscope_module *M,
                                        const char *Symbol) {
  Function *F = M->IR->getFunction(copyOrEmpty(Symbol));
  if (!F || !F->hasFnAttribute(attribute::Skipped))
    return nullptr;
  M->Message = F->getFnAttribute(attribute::Skipped).getValueAsString();
  return M->Message.c_str();
}

int jitscope_bridge_lower(jitscope_module *M) {
  bool IsTagged = M->Options.SampleLines && tagInstructions(*M->IR);
  ModuleAnalysisManager Analyses;
  return !LowerPass().run(*M->IR, Analyses).areAllPreserved() || IsTagged;
}

void jitscope_bridge_strip(jitscope_module *M) { stripProbes(*M->IR); }

int jitscope_bridge_write(jitscope_module *M, const void **Bitcode,
                          size_t *Size) {
  raw_string_ostream Problems(M->Diagnostics);
  if (verifyModule(*M->IR, &Problems) || !M->Diagnostics.empty())
    return M->fail("the module is not valid: " + M->Diagnostics);

  M->Output.clear();
  raw_string_ostream OS(M->Output);
  WriteBitcodeToFile(*M->IR, OS);
  *Bitcode = M->Output.data();
  *Size = M->Output.size();
  return 0;
}
