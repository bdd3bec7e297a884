//===- CApi.cpp - The functions of llvm.h ---------------------------------===//

#include "jit/WholeModule.h"
#include "jitscope/Orc.h"
#include "jitscope/llvm.h"
#include "runtime/abi/host.h"

#include "llvm-c/Core.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;
using namespace jitscope;

static Expected<InstrumentOptions> readOptions(const char *Text) {
  unsigned Major = 0;
  LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major != LLVM_VERSION_MAJOR)
    return createStringError("this jitscope was built for LLVM " +
                             Twine(LLVM_VERSION_MAJOR) +
                             ", and the program uses LLVM " + Twine(Major));
  return Text ? InstrumentOptions::parse(Text)
              : InstrumentOptions::fromEnvironment();
}

LLVMErrorRef jitscope_attach_lljit(LLVMOrcLLJITRef Jit, const char *Text) {
  Expected<InstrumentOptions> Options = readOptions(Text);
  if (!Options)
    return wrap(Options.takeError());
  // LLVM keeps this conversion in a source file of its own.
  return wrap(
      attach(*reinterpret_cast<orc::LLJIT *>(Jit), std::move(*Options)));
}

LLVMErrorRef jitscope_instrument_module(LLVMModuleRef M, const char *Text) {
  Expected<InstrumentOptions> Options = readOptions(Text);
  if (!Options)
    return wrap(Options.takeError());
  if (Options->SampleLines)
    return wrap(createStringError(
        "the options lines, explain and perf need jitscope_attach_lljit"));

  // MCJIT looks here, and so finds a runtime that was loaded as a local
  // library.
  for (const jitscope_symbol *S = jitscope_get_symbols(); S->name; ++S)
    sys::DynamicLibrary::AddSymbol(S->name, const_cast<void *>(S->address));
  __jitscope_module_loaded(nullptr, 0);
  __jitscope_note_unseen_compiler();
  instrumentForJit(*unwrap(M), *Options, jitscope_declare);
  lowerForJit(*unwrap(M), *Options);
  return nullptr;
}
