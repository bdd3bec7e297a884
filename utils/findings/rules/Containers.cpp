//===- Containers.cpp - Time in typed lists, dicts and sets ---------------===//

#include "findings/causes/WorkShares.h"

namespace jitscope {

Findings findContainers(Analysis &A) {
  Findings Found;
  for (const WorkShare &Share :
       findWorkShares(A, Work::Containers, /*Percent=*/40))
    Found.push_back(Share.report(
        "Lists and dicts",
        "For a list, fill a NumPy array that "
        "is large enough and slice it at the end. For a dict with small "
        "integer keys, index an array."));
  return Found;
}

} // namespace jitscope
