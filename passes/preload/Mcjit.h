//===- Mcjit.h - Profiling the JIT that came before ORC ---------*- C++ -*-===//

#ifndef JITSCOPE_PRELOAD_MCJIT_H
#define JITSCOPE_PRELOAD_MCJIT_H

#include "jitscope/Passes.h"

#include "llvm/ExecutionEngine/ExecutionEngine.h"

namespace jitscope {

/// Probes the modules that \p Engine compiles from now on, and records the
/// compilations. That ends if the host gives the engine an object cache.
void attachToMcjit(llvm::ExecutionEngine &Engine,
                   const InstrumentOptions &Options);

} // namespace jitscope

#endif
