/*===- llvm.h - Profiling a JIT that uses LLVM's C API -------------*- C
-*-===*\
|*
|* Use one of these two functions. The JIT's code must run in this process.
|*
|* `options` reads like "min-size=0;exclude=test_*". If it is null, they come
|* from $JITSCOPE_OPTIONS, which is where "jitscope run" puts them. The result
|* is null on success, and else an error that the caller must consume.
|*
|* Unless the program has called jitscope_start, a profile is saved at exit, to
|* $JITSCOPE_OUTPUT or profile.jitscope.
|*
\*===----------------------------------------------------------------------===*/

#ifndef JITSCOPE_LLVM_H
#define JITSCOPE_LLVM_H

#include "jitscope/probes.h"

#include <llvm-c/Error.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Probes all IR that `jit` compiles from now on, and records the compilations.
 *  Call it while the JIT is not compiling. */
JITSCOPE_API LLVMErrorRef jitscope_attach_lljit(LLVMOrcLLJITRef jit,
                                                const char *options);

/** Probes the functions of `module`, for any JIT. Call it last, after
 *  optimisation. The JIT must be able to find this process's symbols, as MCJIT
 *  and LLJIT can by default. Its compilations are not recorded. */
JITSCOPE_API LLVMErrorRef jitscope_instrument_module(LLVMModuleRef module,
                                                     const char *options);

#ifdef __cplusplus
}
#endif

#endif
