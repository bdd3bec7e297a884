//===- ShortParallelLoop.cpp - Threads that cost more than they save ------===//

#include "analysis/tree/ParallelTotals.h"
#include "findings/Rules.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

/// On a busy machine a long loop waits for its workers too, which is not the
/// fault of the loop.
static bool isShort(const ParallelTotal &Loop) {
  return Loop.Launches >= 10 &&
         Loop.ThreadNs / Loop.Launches < 50 * Microsecond;
}

Findings findShortParallelLoop(Analysis &A) {
  const Profile &P = A.getProfile();
  Findings Found;
  for (const ParallelTotal &Loop : computeParallelTotals(P)) {
    const Function &F = *Loop.Where;
    uint64_t LostNs = Loop.WallNs - std::min(Loop.ThreadNs, Loop.WallNs);
    if (P.Processes[F.Process].IsPython && isShort(Loop) &&
        LostNs >= Loop.WallNs / 4 &&
        LostNs >=
            std::max(A.getWallTime().getJittedNs() / 50, 10 * Millisecond))
      Found.push_back(
          {.Name = F.Name,
           .CostNs = LostNs,
           .Problem = absl::StrCat("The parallel loop in ", shortenName(F.Name),
                                   ", line ", F.Line, ", spent ",
                                   formatDuration(Loop.getLaunchNs()),
                                   " of its ", formatDuration(Loop.WallNs),
                                   " starting and joining its workers"),
           .Advice = absl::StrCat("It has only ",
                                  formatDuration(Loop.ThreadNs / Loop.Launches),
                                  " of work each time. Drop parallel=True, or "
                                  "make a loop around it the parallel one."),
           .File = F.File,
           .Line = F.Line});
  }
  return Found;
}

} // namespace jitscope
