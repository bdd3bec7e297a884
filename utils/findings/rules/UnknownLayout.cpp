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
        absl::StrCat(
            Cause.Worst->Text == obstacle::NotLastAxis
                ? "The inner loop does not walk the last axis. If the array is "
                  "in C order, as is usual, swap the loops first. "
                : "",
            "Make ", Cause.nameArrays(),
            " contiguous along the inner loop. In a signature, write [::1] "
            "for [:], which obliges callers to pass such arrays. "
            "Without one, pass np.ascontiguousarray(...).")));
  for (const LoopCause &Cause : findVectorBlockers(A, obstacle::HiddenLayout))
    Found.push_back(Cause.report(
        "Hidden layout",
        absl::StrCat(
            "Numba forgets that an array is contiguous when it iterates over "
            "it, and in some views. Loop over a range, and index ",
            Cause.nameArrays(), " directly.")));
  return Found;
}

} // namespace jitscope
