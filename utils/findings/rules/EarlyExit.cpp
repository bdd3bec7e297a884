//===- EarlyExit.cpp - Loops that may end early ---------------------------===//

#include "findings/causes/LoopCauses.h"
#include "schema/Obstacles.h"

namespace jitscope {

Findings findEarlyExit(Analysis &A) {
  const char *ForAnyExit =
      "If the loop usually runs to its end, set a flag in it and test that "
      "afterwards. The iterations after the first hit then run too, which can "
      "change the results.";
  Findings Found;
  for (const LoopCause &Cause : findVectorBlockers(A, obstacle::ZeroCheck))
    Found.push_back(
        Cause.report("Zero-division check",
                     Cause.Loop->IsPython
                         ? "Give the function error_model=\"numpy\". That "
                           "changes the results: dividing by zero then gives "
                           "inf or nan, and raises no ZeroDivisionError."
                         : ForAnyExit));
  for (const LoopCause &Cause : findVectorBlockers(A, obstacle::EarlyExit))
    Found.push_back(Cause.report("Early exit", ForAnyExit));
  return Found;
}

} // namespace jitscope
