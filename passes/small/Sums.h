//===- Sums.h - Counting the calls of small functions -----------*- C++ -*-===//
//
// A small function has no probe, so its callers count it. Before a caller is
// optimised, it gets a variable for each small callee. It adds 1 at each call,
// and hands the sum to the runtime when it returns. The optimiser turns most
// such sums into a loop's trip count, and the loop stays as it was.
//
// A small caller cannot call the runtime either. If its sums are constants, it
// keeps them as metadata, and its own callers count its callees too.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_SMALL_SUMS_H
#define JITSCOPE_SMALL_SUMS_H

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

namespace jitscope {

/// Run this before optimisation. It counts the calls of \p Callees that the
/// module's own functions make. Returns those whose calls it has all counted.
llvm::StringSet<> addSums(llvm::Module &M, const llvm::StringSet<> &Callees);

struct Verdict {
  /// Callees whose sums could not be kept. Optimise again without those.
  llvm::StringSet<> Lost;
  /// Callees whose sums may have changed how the rest was optimised.
  llvm::StringSet<> Doubtful;
};

/// Run this after optimisation and the instrumentation pass.
Verdict settleSums(llvm::Module &M);

} // namespace jitscope

#endif
