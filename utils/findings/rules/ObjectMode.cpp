//===- ObjectMode.cpp - Time in Python, under jitted code -----------------===//

#include "findings/causes/WorkShares.h"

namespace jitscope {

Findings findObjectMode(Analysis &A) {
  Findings Found;
  for (const WorkShare &Share :
       findWorkShares(A, Work::ObjectMode, /*Percent=*/40))
    Found.push_back(Share.report(
        "Object mode",
        "This line runs Python. Enter it once for a whole array, outside the "
        "loop, or rewrite it with what Numba can compile."));
  return Found;
}

} // namespace jitscope
