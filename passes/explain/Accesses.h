//===- Accesses.h - How a loop walks through memory -------------*- C++ -*-===//

#ifndef JITSCOPE_EXPLAIN_ACCESSES_H
#define JITSCOPE_EXPLAIN_ACCESSES_H

#include "explain/Analyses.h"
#include "explain/ArrayArguments.h"
#include "explain/LoopFacts.h"

namespace jitscope {

/// For a stride that is only known at run time, the size of one element.
using AssumedStrides = llvm::DenseMap<llvm::Value *, uint64_t>;

/// Notes the loads and stores of an innermost loop that are not known to be of
/// consecutive elements. Adds the strides that could make them so to \p
/// Assumed.
void inspectAccesses(const llvm::Loop &L, Analyses &Known,
                     const UnitStrides &Strides, LoopFacts &Facts,
                     AssumedStrides &Assumed);

} // namespace jitscope

#endif
