// A JIT on LLVM's C API. It builds one function, which counts the steps that
// Collatz's rule takes to reach 1, and calls it for each number up to a limit.
//
// With the argument "mcjit" it uses that JIT, and otherwise ORC's LLJIT. Each
// needs one call of jitscope's.

#include "jitscope/llvm.h"

#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t (*StepsFunction)(uint64_t);

static void fail(const char *Message) {
  fprintf(stderr, "collatz: %s\n", Message);
  exit(1);
}

static void check(LLVMErrorRef Error) {
  if (Error)
    fail(LLVMGetErrorMessage(Error));
}

static LLVMModuleRef buildModule(LLVMContextRef Context) {
  LLVMModuleRef Module = LLVMModuleCreateWithNameInContext("collatz", Context);
  LLVMTypeRef Word = LLVMInt64TypeInContext(Context);
  LLVMValueRef Zero = LLVMConstInt(Word, 0, 0), One = LLVMConstInt(Word, 1, 0);
  LLVMValueRef Steps =
      LLVMAddFunction(Module, "steps", LLVMFunctionType(Word, &Word, 1, 0));
  LLVMBasicBlockRef Entry = LLVMAppendBasicBlockInContext(Context, Steps, "");
  LLVMBasicBlockRef Loop =
      LLVMAppendBasicBlockInContext(Context, Steps, "loop");
  LLVMBasicBlockRef Done =
      LLVMAppendBasicBlockInContext(Context, Steps, "done");

  LLVMBuilderRef B = LLVMCreateBuilderInContext(Context);
  LLVMPositionBuilderAtEnd(B, Entry);
  LLVMBuildBr(B, Loop);
  LLVMPositionBuilderAtEnd(B, Loop);
  LLVMValueRef Number = LLVMBuildPhi(B, Word, "number");
  LLVMValueRef Count = LLVMBuildPhi(B, Word, "count");
  LLVMValueRef IsOdd =
      LLVMBuildTrunc(B, Number, LLVMInt1TypeInContext(Context), "");
  LLVMValueRef Tripled = LLVMBuildMul(B, Number, LLVMConstInt(Word, 3, 0), "");
  LLVMValueRef Up = LLVMBuildAdd(B, Tripled, One, "");
  LLVMValueRef Down = LLVMBuildLShr(B, Number, One, "");
  LLVMValueRef Numbers[] = {LLVMGetParam(Steps, 0),
                            LLVMBuildSelect(B, IsOdd, Up, Down, "")};
  LLVMValueRef Counts[] = {Zero, LLVMBuildAdd(B, Count, One, "")};
  LLVMBasicBlockRef Sources[] = {Entry, Loop};
  LLVMAddIncoming(Number, Numbers, Sources, 2);
  LLVMAddIncoming(Count, Counts, Sources, 2);
  LLVMBuildCondBr(B, LLVMBuildICmp(B, LLVMIntEQ, Number, One, ""), Done, Loop);
  LLVMPositionBuilderAtEnd(B, Done);
  LLVMBuildRet(B, Count);
  LLVMDisposeBuilder(B);
  return Module;
}

static uint64_t compileOnOrc(LLVMModuleRef Module) {
  LLVMOrcLLJITRef Jit = NULL;
  check(LLVMOrcCreateLLJIT(&Jit, NULL));
  check(jitscope_attach_lljit(Jit, NULL));

  LLVMOrcThreadSafeModuleRef Shared = LLVMOrcCreateNewThreadSafeModule(
      Module, LLVMOrcCreateNewThreadSafeContext());
  check(LLVMOrcLLJITAddLLVMIRModule(Jit, LLVMOrcLLJITGetMainJITDylib(Jit),
                                    Shared));
  LLVMOrcExecutorAddress Address = 0;
  check(LLVMOrcLLJITLookup(Jit, &Address, "steps"));
  return Address;
}

static uint64_t compileOnMcjit(LLVMModuleRef Module) {
  check(jitscope_instrument_module(Module, NULL));

  LLVMExecutionEngineRef Engine = NULL;
  char *Message = NULL;
  LLVMLinkInMCJIT();
  if (LLVMCreateJITCompilerForModule(&Engine, Module, 2, &Message))
    fail(Message);
  return LLVMGetFunctionAddress(Engine, "steps");
}

int main(int Count, char **Arguments) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMModuleRef Module = buildModule(LLVMContextCreate());
  int UsesMcjit = Count > 1 && strcmp(Arguments[1], "mcjit") == 0;
  uint64_t Address = UsesMcjit ? compileOnMcjit(Module) : compileOnOrc(Module);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a JIT gives it as a number.
  StepsFunction Steps = (StepsFunction)Address;

  uint64_t Total = 0;
  for (uint64_t Number = 1; Number <= 100000; ++Number)
    Total += Steps(Number);
  printf("%" PRIu64 " steps\n", Total);
  return 0;
}
