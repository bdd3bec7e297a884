//===- Wraparound.h - Indices that may be negative --------------*- C++ -*-===//
//
// In Python, a[-1] is the last element. Unless LLVM can prove that an index is
// not negative, each access tests it and may add the array's length.
// Consecutive indices then no longer mean consecutive addresses.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_EXPLAIN_WRAPAROUND_H
#define JITSCOPE_EXPLAIN_WRAPAROUND_H

#include "explain/Analyses.h"
#include "explain/LoopFacts.h"

namespace jitscope {

/// Notes each index that steps with \p L and is checked for its sign, and edits
/// the IR as if it could not be negative.
void removeWraparound(const llvm::Loop &L, Analyses &Known, LoopFacts &Facts);

} // namespace jitscope

#endif
