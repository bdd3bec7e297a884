//===- UnknownLayout.cpp - Arrays not known to be contiguous --------------===//

#include "findings/causes/LoopCauses.h"
#include "schema/Obstacles.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findUnknownLayout(Analysis &A) {
  Findings Found;
  for (const LoopCause &Cause : findVectorBlockers(A, obstacle::UnknownLayout))
    Found.push_back(Cause.report(
        "Unknown layout",
        absl::StrCat("Make ", Cause.nameArrays(),
                     " contiguous along this loop. In a signature, write [::1] "
                     "for [:], which obliges callers to pass such arrays. "
                     "Without one, pass np.ascontiguousarray(...).")));
  return Found;
}

} // namespace jitscope
