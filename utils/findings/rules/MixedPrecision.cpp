//===- MixedPrecision.cpp - Floats widened and narrowed again -------------===//

#include "findings/causes/LoopCauses.h"
#include "schema/Obstacles.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findMixedPrecision(Analysis &A) {
  Findings Found;
  for (const LoopCause &Cause : findSlowdowns(A, obstacle::MixedPrecision))
    Found.push_back(Cause.report(
        "Widened float32",
        absl::StrCat(Cause.Loop->IsPython
                         ? "Python's numbers have 64 bits. Wrap the constants "
                           "and scalars of this statement in np.float32(...)."
                         : "Write the constants of this statement as 0.5f, and "
                           "use float for its variables and functions.",
                     " The results can change in their last digits.")));
  return Found;
}

} // namespace jitscope
