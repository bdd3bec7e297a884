//===- Placement.h - Where in a function the probes go ----------*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_PLACEMENT_H
#define JITSCOPE_INSTRUMENT_PLACEMENT_H

#include "llvm/IR/Instructions.h"

namespace jitscope {

struct ProbePlan {
  llvm::Constant *FunctionDescriptor = nullptr;
  /// Null unless blocks are to be counted.
  llvm::Constant *BlocksDescriptor = nullptr;
  /// Calls that the exit probe must precede.
  llvm::SmallVector<llvm::CallInst *> LastCalls;
  /// Calls that it precedes only if the function is already on the stack. That
  /// bounds the stack, and leaves the tree as it would be.
  llvm::SmallVector<llvm::CallInst *> ChainedCalls;
  bool AddCleanupPads = false;
};

/// Inserts the entry probe, and an exit probe on each way out.
void insertProbes(llvm::Function &F, const ProbePlan &Plan);

} // namespace jitscope

#endif
