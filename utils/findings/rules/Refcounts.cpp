//===- Refcounts.cpp - Time spent counting references ---------------------===//

#include "findings/causes/WorkShares.h"

namespace jitscope {

Findings findRefcounts(Analysis &A) {
  Findings Found;
  for (const WorkShare &Share :
       findWorkShares(A, Work::Refcounts, /*Percent=*/35))
    // Otherwise new arrays or containers are the cause, and have their own
    // rules. Freeing an array may cost far more in counting than in malloc.
    if (Share.Ns > 20 * Share.MadeOf.getNs(Work::Allocation) &&
        Share.Ns > Share.MadeOf.getNs(Work::Containers))
      Found.push_back(
          Share.report("Counting references",
                       "Take each array out of its list, tuple or class once, "
                       "before the loop. Index a[i, j] directly, in place of "
                       "making slices or passing them to functions."));
  return Found;
}

} // namespace jitscope
