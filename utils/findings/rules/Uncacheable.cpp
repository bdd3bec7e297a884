//===- Uncacheable.cpp - cache=True has no effect -------------------------===//

#include "findings/Rules.h"
#include "findings/causes/CompileCosts.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findUncacheable(Analysis &A) {
  Findings Found;
  for (const CompileCost &Cost : computeCompileCosts(A))
    if (Cost.UncacheableNs && Cost.UncacheableNs >= A.getWallTime().WallNs / 20)
      Found.push_back(
          {.Name = Cost.Compiled->Name,
           .CostNs = Cost.UncacheableNs,
           .Problem =
               absl::StrCat(shortenName(Cost.Compiled->Name),
                            " is uncacheable, so each run compiles it for ",
                            formatDuration(Cost.UncacheableNs)),
           .Advice = absl::StrCat("It ", Cost.WhyUncacheable,
                                  ". Try passing that in as an argument.")});
  return Found;
}

} // namespace jitscope
