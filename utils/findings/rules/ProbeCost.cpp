//===- ProbeCost.cpp - A function's probes distort its time ---------------===//

#include "analysis/tree/Scale.h"
#include "findings/Rules.h"
#include "text/Units.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace jitscope {

/// A glob that matches just \p Name, ready for a shell.
static std::string quoteAsGlob(const std::string &Name) {
  if (std::ranges::all_of(Name, [](char C) {
        return absl::ascii_isalnum(C) || C == '_' || C == '.';
      }))
    return Name;
  // Options cannot hold a ';'.
  return "'" +
         absl::StrReplaceAll(Name, {{"*", "\\*"},
                                    {"?", "\\?"},
                                    {"[", "\\["},
                                    {"\\", "\\\\"},
                                    {";", "?"},
                                    {"'", "'\\''"}}) +
         "'";
}

static std::string adviseSkipping(const Profile &P, const Subject &S) {
  std::string Glob = quoteAsGlob(S.Name);
  if (!S.IsFromPython)
    return absl::StrCat("Skip it with --exclude, or the pass option exclude=",
                        Glob);
  bool MayBeIncluded =
      std::ranges::any_of(P.Processes, [](const Process &Each) {
        return absl::StrContains(Each.getProperty("options"), "include=");
      });
  return absl::StrCat("Skip it with --exclude ", Glob,
                      MayBeIncluded ? " and no --include that matches it."
                                    : "");
}

Findings findProbeCost(Analysis &A) {
  Findings Found;
  for (const FunctionTotal &Total : A.getTotals(Grouping::ByFunction)) {
    // Probes cost thread time, which is more than the time shown under prange.
    uint64_t CostNs =
        Total.ThreadNs > Total.TotalNs
            ? scale(Total.OverheadNs, Total.TotalNs, Total.ThreadNs)
            : Total.OverheadNs;
    uint64_t ToleratedNs =
        std::max({Total.SelfNs / 10, A.getWallTime().getJittedNs() / 1000,
                  A.getWallTime().WallNs / 5000, Millisecond / 10});
    // The interpreter's own work on each call dwarfs a probe.
    bool OnlyPythonCalls =
        Total.Calls && Total.Costs->EntryCalls == Total.Calls;
    if (!Total.Measured.allTook(Measure::ProbeCosts) || CostNs <= ToleratedNs ||
        (OnlyPythonCalls && CostNs < A.getWallTime().WallNs / 20))
      continue;
    const Subject &S = A.getSubject(Grouping::ByFunction, Total.Subject);
    std::string Effect =
        CostNs > 2 * Total.SelfNs
            ? ", which mostly shows in its callers"
            : ", against ~" + formatDuration(Total.SelfNs) + " of self time";
    Found.push_back({.Name = S.Name,
                     .CostNs = CostNs,
                     .Problem = absl::StrCat("Probing ", shortenName(S.Name),
                                             A.getProfile().Blocks.empty()
                                                 ? " cost ~"
                                                 : " may have cost ~",
                                             formatDuration(CostNs), Effect),
                     .Advice = adviseSkipping(A.getProfile(), S),
                     .IsForCaller = true});
  }
  return Found;
}

} // namespace jitscope
