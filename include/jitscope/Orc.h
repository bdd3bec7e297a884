//===- Orc.h - Profiling an ORC JIT -----------------------------*- C++ -*-===//

#ifndef JITSCOPE_ORC_H
#define JITSCOPE_ORC_H

#include "jitscope/Passes.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace jitscope {

/// Probes all IR that \p Jit compiles from now on, and records the
/// compilations. Takes an LLJIT or an LLLazyJIT whose code runs in this
/// process, while it is not compiling. Options come from $JITSCOPE_OPTIONS.
///
/// The probes go in after the host's IR transform, whenever that is set. If it
/// is set before this call, its time is recorded too.
///
/// Unless the host has called jitscope_start, a profile is saved at exit, to
/// $JITSCOPE_OUTPUT or profile.jitscope.
llvm::Error attach(llvm::orc::LLJIT &Jit);

/// The same, with these options instead.
llvm::Error attach(llvm::orc::LLJIT &Jit, InstrumentOptions Options);

} // namespace jitscope

#endif
