//===- Imbalance.cpp - One worker of a parallel loop finishes last --------===//

#include "analysis/tree/ParallelTotals.h"
#include "findings/Rules.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findImbalance(Analysis &A) {
  const Profile &P = A.getProfile();
  Findings Found;
  for (const ParallelTotal &Loop : computeParallelTotals(P)) {
    const Function &F = *Loop.Where;
    uint64_t LeastNs =
        std::max({Loop.WallNs / 5, A.getWallTime().getJittedNs() / 20,
                  10 * Millisecond});
    if (P.Processes[F.Process].IsPython && Loop.ImbalanceNs >= LeastNs)
      Found.push_back(
          {.Name = F.Name,
           .CostNs = Loop.ImbalanceNs,
           .Problem = absl::StrCat("Unbalanced prange in ", shortenName(F.Name),
                                   ", line ", F.Line, ": ",
                                   formatDuration(Loop.ImbalanceNs), " of its ",
                                   formatDuration(Loop.WallNs)),
           .Advice = "Even out the iterations, or try a small "
                     "numba.set_parallel_chunksize.",
           .File = F.File,
           .Line = F.Line});
  }
  return Found;
}

} // namespace jitscope
