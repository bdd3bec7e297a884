//===- Precision.h - Floats that are widened and narrowed -------*- C++ -*-===//

#ifndef JITSCOPE_EXPLAIN_PRECISION_H
#define JITSCOPE_EXPLAIN_PRECISION_H

#include "explain/Analyses.h"
#include "explain/LoopFacts.h"

namespace jitscope {

/// Notes where 32-bit floats are converted to 64 bits for arithmetic whose
/// result is converted back.
void inspectPrecision(const llvm::Loop &L, LoopFacts &Facts);

} // namespace jitscope

#endif
