//===- Tallying.h - Counting inlined calls without probes -------*- C++ -*-===//
//
// A probe looks its node up, and stores it twice. For an inlined call in a
// tight loop that is too much. So a function looks up one array of counters
// when it starts, and each call that it has inlined becomes this:
//
//   if (counters[i] & JITSCOPE_TALLY_ON) { ++counters[i]; token = 0; }
//   else token = enter(callee);
//   ...
//   if (token) exit(token);
//
// A loop that makes the call in each iteration also gets a copy without the two
// tests, whose count promoteCounts then takes out of the loop.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_LOWER_TALLYING_H
#define JITSCOPE_LOWER_TALLYING_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace jitscope {

/// Returns the functions that it has changed. Their probes are still to lower.
llvm::SetVector<llvm::Function *> tallyInlinedCalls(llvm::Module &M);

} // namespace jitscope

#endif
