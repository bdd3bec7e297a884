//===- ReductionOrder.cpp - Sums that may not be reordered ----------------===//

#include "findings/causes/LoopCauses.h"
#include "schema/Obstacles.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findReductionOrder(Analysis &A) {
  Findings Found;
  for (const LoopCause &Cause : findVectorBlockers(A, obstacle::ReductionOrder))
    Found.push_back(Cause.report(
        "Sum in a fixed order",
        absl::StrCat(
            Cause.Loop->IsPython
                ? "Give the function fastmath={\"reassoc\"}, or fastmath=True."
                : "Put `#pragma clang fp reassociate(on)` at the start of the "
                  "loop's body.",
            " That reorders the arithmetic, so the results can change.")));
  return Found;
}

} // namespace jitscope
