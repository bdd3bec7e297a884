//===- SlowCompile.cpp - Compiling takes longer than running --------------===//

#include "findings/CompileCosts.h"
#include "findings/Rules.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

/// One remedy serves all such functions, so they make one finding.
Findings findSlowCompile(Analysis &A) {
  std::vector<CompileCost> Costs = computeCompileCosts(A);
  // If some calls passed no probe, nobody knows how long the function ran.
  std::erase_if(Costs, [](const CompileCost &Cost) {
    return !Cost.Total->CallsAreComplete ||
           Cost.UncachedNs <= Cost.Total->TotalNs;
  });
  uint64_t CompileNs = 0;
  uint64_t RunNs = 0;
  for (const CompileCost &Cost : Costs) {
    CompileNs += Cost.UncachedNs;
    RunNs += Cost.Total->TotalNs;
  }
  if (CompileNs < std::max(A.getWallTime().WallNs / 10, 100 * Millisecond))
    return {};

  const CompileCost &Worst =
      *std::ranges::max_element(Costs, {}, &CompileCost::UncachedNs);
  std::string Others =
      Costs.size() > 1 ? absl::StrCat(" and ", Costs.size() - 1, " more") : "";
  return {
      {.Name = Worst.Compiled->Name,
       .CostNs = CompileNs,
       .Problem = absl::StrCat(shortenName(Worst.Compiled->Name), Others,
                               " compiled for ", formatDuration(CompileNs),
                               " and ran for ", formatDuration(RunNs)),
       .Advice = absl::StrCat(
           "Try ", Worst.isOfJax() ? "jax_compilation_cache_dir" : "cache=True",
           ", so that later runs load the code instead.")}};
}

} // namespace jitscope
