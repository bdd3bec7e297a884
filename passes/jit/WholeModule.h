//===- WholeModule.h - What a JIT needs to know of a module -----*- C++ -*-===//

#ifndef JITSCOPE_JIT_WHOLEMODULE_H
#define JITSCOPE_JIT_WHOLEMODULE_H

#include "instrument/Description.h"
#include "jitscope/Passes.h"

namespace jitscope {

/// What a compilation of \p M is listed as: the function, if it exports just
/// one, or else a module called \p Name.
Description describeModule(const llvm::Module &M, llvm::StringRef Name);

/// The type of jitscope_declare. The bridge cannot link against that.
using Declare = int (*)(const jitscope_function *, int);

/// Runs the instrumentation pass on a module that is about to be compiled, and
/// hands \p DeclareSkipped each function that got no probes.
void instrumentForJit(llvm::Module &M, InstrumentOptions Options,
                      Declare DeclareSkipped);

/// Runs the lowering pass, and adds a suffix to the module's identifier.
void lowerForJit(llvm::Module &M, const InstrumentOptions &Options);

} // namespace jitscope

#endif
