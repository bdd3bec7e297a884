//===- CountGroups.h - Counts that are always equal -------------*- C++ -*-===//

#ifndef JITSCOPE_LOWER_COUNTGROUPS_H
#define JITSCOPE_LOWER_COUNTGROUPS_H

#include "llvm/IR/Instructions.h"

namespace jitscope {

/// Whether an exception, a longjmp or a call of exit may come out of \p I.
bool mayLeaveUnseen(const llvm::Instruction &I);

using CountGroup = llvm::SmallVector<llvm::CallInst *, 2>;

/// Divides the calls of __jitscope_count in \p F into groups whose members run
/// equally often, and so can share a counter. The first of each runs first.
llvm::SmallVector<CountGroup, 0> groupCounts(llvm::Function &F);

} // namespace jitscope

#endif
