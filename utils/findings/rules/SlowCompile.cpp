//===- SlowCompile.cpp - Compiling takes longer than running --------------===//

#include "findings/Rules.h"
#include "findings/causes/CompileCosts.h"
#include "findings/causes/Packages.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

/// One remedy serves all such functions of one author, so they make one
/// finding.
static void report(Analysis &A, const std::vector<CompileCost> &Costs,
                   Findings &Found) {
  uint64_t CompileNs = 0;
  uint64_t RunNs = 0;
  bool IsComplete = true;
  for (const CompileCost &Cost : Costs) {
    CompileNs += Cost.UncachedNs;
    RunNs += Cost.Total->TotalNs;
    IsComplete &= Cost.Total->CallsAreComplete;
  }
  if (CompileNs < std::max(A.getWallTime().WallNs / 10, 100 * Millisecond))
    return;

  const CompileCost &Worst =
      *std::ranges::max_element(Costs, {}, &CompileCost::UncachedNs);
  std::string Others =
      Costs.size() > 1 ? absl::StrCat(" and ", Costs.size() - 1, " more") : "";
  Found.push_back(
      {.Name = Worst.Compiled->Name,
       .CostNs = CompileNs,
       .Problem = absl::StrCat(shortenName(Worst.Compiled->Name), Others,
                               " compiled for ", formatDuration(CompileNs),
                               " and ran for ", IsComplete ? "" : "at least ",
                               formatDuration(RunNs)),
       .Advice = absl::StrCat(
           "Try ",
           Worst.isOfJax() ? "jax_compilation_cache_dir, with "
                             "jax_persistent_cache_min_compile_time_secs=0"
                           : "cache=True",
           ", so that later runs load the code instead."),
       .File = Worst.Compiled->File,
       .Line = Worst.Compiled->Line,
       .IsForCaller = Worst.isOfJax()});
}

Findings findSlowCompile(Analysis &A) {
  std::map<std::pair<bool, std::string>, std::vector<CompileCost>> ByAuthor;
  for (CompileCost &Cost : computeCompileCosts(A))
    // If some calls passed no probe, nobody knows how long the function ran.
    // JAX's trace lacks only those of a moment.
    if ((Cost.Total->CallsAreComplete || Cost.isOfJax()) &&
        Cost.UncachedNs > Cost.Total->TotalNs)
      // JAX has one cache for everybody's functions.
      ByAuthor[{Cost.isOfJax(),
                Cost.isOfJax() ? "" : findPackage(Cost.Compiled->File)}]
          .push_back(std::move(Cost));
  Findings Found;
  for (const auto &[Author, Costs] : ByAuthor)
    report(A, Costs, Found);
  return Found;
}

} // namespace jitscope
