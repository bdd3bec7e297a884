//===- Loops.h - What holds a function's loops back -------------*- C++ -*-===//
//
// Advice is only worth giving if following it would help. So each obstacle that
// we recognise is also removed from a private copy of the IR, and then LLVM's
// vectoriser is asked whether anything else stands in the way.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_EXPLAIN_LOOPS_H
#define JITSCOPE_EXPLAIN_LOOPS_H

#include "explain/LoopFacts.h"

namespace jitscope {

/// In the order in which tags number the loops. \p F is of no use afterwards.
std::vector<LoopFacts> inspectLoops(llvm::Function &F);

} // namespace jitscope

#endif
