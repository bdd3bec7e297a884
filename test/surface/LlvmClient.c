// A client of llvm.h.

#include "jitscope/llvm.h"

int main(void) {
  LLVMErrorRef (*Attach)(LLVMOrcLLJITRef, const char *) = jitscope_attach_lljit;
  LLVMErrorRef (*Instrument)(LLVMModuleRef, const char *) =
      jitscope_instrument_module;
  // Both look at their options first.
  LLVMErrorRef Errors[] = {Attach(0, "typo"), Instrument(0, "typo")};
  LLVMConsumeError(Errors[0]);
  LLVMConsumeError(Errors[1]);
  return !Errors[0] || !Errors[1];
}
