//===- Promotion.h - Counting a loop's iterations just once -----*- C++ -*-===//

#ifndef JITSCOPE_LOWER_PROMOTION_H
#define JITSCOPE_LOWER_PROMOTION_H

#include "llvm/Analysis/LoopInfo.h"

namespace jitscope {

/// Whether \p I runs exactly once in each whole iteration of \p L. This
/// holds only if the function has no cycles but those in \p Loops.
bool runsEachIteration(const llvm::Instruction &I, const llvm::Loop &L,
                       const llvm::LoopInfo &Loops,
                       const llvm::DominatorTree &Dominators);

/// Takes the calls of __jitscope_count that do so out of their loops. One
/// register counts the iterations, and each way out adds it to their counters.
void promoteCounts(llvm::Function &F);

} // namespace jitscope

#endif
