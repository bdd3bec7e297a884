//===- Main.cpp - Running a module on ORC, for "jitscope run" -------------===//
//
// jitscope-run-ir OUTPUT QUIET OPTIONS ENTRY TIMELINE PAGE MODULE [ARGS...]
//
// The jitscope command parses the user's options and passes them on like this.
// QUIET, ENTRY, TIMELINE and PAGE are empty unless they were given. TIMELINE is
// a size in MiB, or 0 for the default.
//
//===----------------------------------------------------------------------===//

#include "Entry.h"
#include "Loader.h"
#include "Saver.h"
#include "jitscope/Orc.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"

#include <unistd.h>

using namespace llvm;
using namespace llvm::orc;
using namespace jitscope;

static constexpr int BadUsageOrInput = 2;

namespace {
/// Never destroyed: the program's threads and exit handlers may still need it.
struct Run {
  Saver Output;
  jitscope_recording *Recording = jitscope_start();
  std::unique_ptr<LLJIT> Jit;
  /// ORC reports the cause of a failure apart from the failure itself.
  std::string Causes;
};
} // namespace

static Run *Current;

/// An exit handler, as the program may call exit itself.
static void finish() {
  logAllUnhandledErrors(
      Current->Jit->deinitialize(Current->Jit->getMainJITDylib()), errs(),
      "jitscope: ");
  Saver::saveAndShow();
}

/// Such as an intrinsic that this processor lacks. LLVM would abort.
static void failInLLVM(void *, const char *Reason, bool) {
  errs() << "jitscope: cannot compile the module: " << Reason << '\n';
  _exit(BadUsageOrInput);
}

static void exportEntry(Function &F) {
  F.setLinkage(GlobalValue::ExternalLinkage);
  F.setVisibility(GlobalValue::DefaultVisibility);
  // Or a small one would leave nothing to report.
  if (!F.hasFnAttribute("jitscope-probe"))
    F.addFnAttr("jitscope-probe", "always");
}

static Expected<void *> compile(ThreadSafeModule Module, StringRef Symbol) {
  LLJIT &Jit = *Current->Jit;
  Jit.getExecutionSession().setErrorReporter(
      [](Error Cause) { Current->Causes += toString(std::move(Cause)); });
  if (Error Failure = Jit.addIRModule(std::move(Module)))
    return Failure;
  Expected<ExecutorAddr> Address = Jit.lookup(Symbol);
  if (Address)
    return Address->toPtr<void *>();
  std::string Failure = toString(Address.takeError());
  return createStringError(Current->Causes.empty() ? Failure : Current->Causes);
}

extern "C" JITSCOPE_API int jitscope_run_ir(int Count, char **Arguments) {
  ExitOnError Check("jitscope: ", BadUsageOrInput);
  if (Count < 8)
    Check(createStringError("use 'jitscope run' instead of this program"));
  StringRef EntryName = Arguments[4];
  MutableArrayRef<char *> Words(Arguments + 7, Count - 7);

  InstrumentOptions Options = Check(InstrumentOptions::parse(Arguments[3]));
  Current = new Run{Saver(Arguments[1], *Arguments[2] != '\0', Arguments[6])};
  jitscope_set_property(Current->Recording, "command",
                        join(to_vector_of<StringRef>(Words), " ").c_str());
  jitscope_set_property(Current->Recording, "options", Arguments[3]);
  if (uint64_t MiB = 0;
      to_integer(Arguments[5], MiB) &&
      jitscope_keep_timeline(Current->Recording, MiB << 20) != 0)
    Check(createStringError("no memory for a timeline of that size"));

  install_fatal_error_handler(failInLLVM);
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  Current->Jit = Check(LLJITBuilder().create());
  LLJIT &Jit = *Current->Jit;
  Check(attach(Jit, std::move(Options)));

  Check.setBanner(std::string("jitscope: ") + Words.front() + ": ");
  auto Context = std::make_unique<LLVMContext>();
  auto M = Check(loadModule(Words.front(), Jit.getTargetTriple(), *Context));
  Function &Entry =
      Check(findEntry(*M, EntryName.empty() ? "main" : EntryName));
  EntryCall Call = Check(EntryCall::prepare(Entry, Words));
  exportEntry(Entry);
  std::string Symbol = Entry.getName().str();
  void *Address = Check(compile({std::move(M), std::move(Context)}, Symbol));

  Current->Output.keepSaved(Current->Recording);
  atexit(finish);
  Check(Jit.initialize(Jit.getMainJITDylib()));
  EntryCall::Result Result = Call.invoke(Address);
  if (EntryName.empty())
    return Result.ExitStatus;
  if (Result.Text)
    puts(Result.Text->c_str());
  return 0;
}
