//===- IndexWraparound.cpp - Indices that may be negative -----------------===//

#include "findings/causes/LoopCauses.h"
#include "schema/Obstacles.h"

namespace jitscope {

Findings findIndexWraparound(Analysis &A) {
  Findings Found;
  for (const LoopCause &Cause :
       findVectorBlockers(A, obstacle::IndexWraparound))
    Found.push_back(Cause.report(
        "Index may be negative",
        Cause.Loop->IsPython
            ? "Slice the array before the loop and index the slice from 0, or "
              "make the index unsigned with np.uint64(...). Both change the "
              "results if the index is ever negative."
            : "Split the loop where the index turns from negative to positive, "
              "so that neither part has to test it."));
  return Found;
}

} // namespace jitscope
