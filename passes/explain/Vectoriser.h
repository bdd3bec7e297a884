//===- Vectoriser.h - Asking LLVM's loop vectoriser -------------*- C++ -*-===//

#ifndef JITSCOPE_EXPLAIN_VECTORISER_H
#define JITSCOPE_EXPLAIN_VECTORISER_H

#include "explain/Analyses.h"
#include "explain/LoopFacts.h"

namespace jitscope {

using InstructionSet = llvm::SmallPtrSet<const llvm::Value *, 16>;

/// Edits \p F as fastmath would, and returns the operations that had to keep
/// their order until now.
InstructionSet allowReordering(llvm::Function &F);

/// Notes the vectoriser's objection to an innermost loop. If it has none, notes
/// the sums and products that it could only vectorise by reordering \p Ordered.
void askVectoriser(llvm::Loop &L, Analyses &Known,
                   const InstructionSet &Ordered, LoopFacts &Facts);

} // namespace jitscope

#endif
