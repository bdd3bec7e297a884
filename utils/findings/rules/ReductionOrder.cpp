//===- ReductionOrder.cpp - Sums that may not be reordered ----------------===//

#include "findings/causes/LoopCauses.h"
#include "schema/Obstacles.h"

namespace jitscope {

Findings findReductionOrder(Analysis &A) {
  Findings Found;
  for (const LoopCause &Cause : findVectorBlockers(A, obstacle::ReductionOrder))
    Found.push_back(Cause.report(
        "Sum in a fixed order",
        Cause.Loop->IsPython
            ? "Give the function fastmath=True. That reorders the arithmetic "
              "and assumes that there is no inf or nan, so the results can "
              "change."
            : "Put `#pragma clang fp reassociate(on)` at the start of the "
              "loop's body. A sum under an `if` needs -ffast-math. Both "
              "reorder the arithmetic, so the results can change."));
  return Found;
}

} // namespace jitscope
