//===- Refcounts.cpp - Time spent counting references ---------------------===//

#include "findings/causes/WorkShares.h"

namespace jitscope {

Findings findRefcounts(Analysis &A) {
  Findings Found;
  for (const WorkShare &Share :
       findWorkShares(A, Work::Refcounts, /*Percent=*/20))
    // Otherwise the new arrays are the cause, and that has a rule of its own.
    if (Share.Ns > 2 * Share.MadeOf.getNs(Work::Allocation))
      Found.push_back(
          Share.report("Counting references",
                       "Take each array out of its list, tuple or class once, "
                       "before the loop. Index a[i, j] directly, in place of "
                       "making slices or passing them to functions."));
  return Found;
}

} // namespace jitscope
