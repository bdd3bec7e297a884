//===- Placement.h - Where in a function the probes go ----------*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_PLACEMENT_H
#define JITSCOPE_INSTRUMENT_PLACEMENT_H

#include "llvm/IR/Function.h"

namespace jitscope {

/// Inserts the entry probe, and an exit probe on each way out.
void insertProbes(llvm::Function &F, llvm::Constant *Descriptor);

} // namespace jitscope

#endif
