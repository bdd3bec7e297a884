//===- MathsLibrary.cpp - Time in sin, exp and their kind -----------------===//

#include "findings/causes/WorkShares.h"

namespace jitscope {

Findings findMathsLibrary(Analysis &A) {
  Findings Found;
  for (const WorkShare &Share : findWorkShares(A, Work::Maths, /*Percent=*/50))
    Found.push_back(Share.report(
        "Maths library",
        Share.IsPython
            ? "It is called for one number at a time. Work out repeated values "
              "once, before the loop. Or apply NumPy's function to the whole "
              "array outside jitted code: for float32, most have vector "
              "versions, whose "
              "last digits can differ."
            : "It is called for one number at a time. Work out repeated values "
              "once, before the loop."));
  return Found;
}

} // namespace jitscope
