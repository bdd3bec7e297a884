//===- Exits.h - Ways out of a loop before its end --------------*- C++ -*-===//

#ifndef JITSCOPE_EXPLAIN_EXITS_H
#define JITSCOPE_EXPLAIN_EXITS_H

#include "explain/Analyses.h"
#include "explain/LoopFacts.h"

namespace jitscope {

struct EarlyExit {
  /// Edits the IR so that the branch always stays in the loop.
  void remove() const;

  llvm::BranchInst *Branch;
  unsigned Leaving;
};

/// The exits that depend on the data, in a loop that otherwise runs a number of
/// times that is known when it starts.
llvm::SmallVector<EarlyExit> findEarlyExits(const llvm::Loop &L,
                                            Analyses &Known, LoopFacts &Facts);

} // namespace jitscope

#endif
