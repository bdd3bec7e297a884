//===- Calls.h - Operations that have no vector form ------------*- C++ -*-===//

#ifndef JITSCOPE_EXPLAIN_CALLS_H
#define JITSCOPE_EXPLAIN_CALLS_H

#include "explain/Analyses.h"
#include "explain/LoopFacts.h"

namespace jitscope {

/// Notes the calls in \p L itself, with the reason if LLVM could have inlined
/// one, and its divisions of integers.
void inspectCalls(const llvm::Loop &L, Analyses &Known, LoopFacts &Facts);

} // namespace jitscope

#endif
