//===- Allocations.h - Counting calls to a front end's allocator -*- C++ -*-==//

#ifndef JITSCOPE_INSTRUMENT_ALLOCATIONS_H
#define JITSCOPE_INSTRUMENT_ALLOCATIONS_H

#include "llvm/IR/Module.h"

namespace jitscope {

/// Reports the size before each call to a "jitscope-allocator" function that is
/// not counted yet. Returns the functions that changed.
llvm::SmallVector<llvm::Function *> countAllocations(llvm::Module &M);

} // namespace jitscope

#endif
