//===- StridedAccess.cpp - Loops that step across rows --------------------===//

#include "findings/causes/LoopCauses.h"
#include "schema/Obstacles.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findStridedAccess(Analysis &A) {
  Findings Found;
  for (const LoopCause &Cause : findSlowdowns(A, obstacle::StridedAccess))
    Found.push_back(Cause.report(
        "Steps across rows",
        absl::StrCat(
            "Swap the loops, so that the inner one walks ", Cause.nameArrays(),
            " in the order of memory, or store it transposed. Swapping changes "
            "the results if the order of the iterations matters.")));
  return Found;
}

} // namespace jitscope
