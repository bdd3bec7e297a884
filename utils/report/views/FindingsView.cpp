//===- FindingsView.cpp - What to fix, in words ---------------------------===//

#include "findings/Findings.h"
#include "report/Columns.h"
#include "report/Views.h"
#include "text/Units.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include <algorithm>

namespace jitscope {

namespace {
struct Wording {
  std::string Kind;
  std::string Problem;
  std::string Advice;
};
} // namespace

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

static std::string adviseSkipping(const Profile &P, const Finding &F) {
  std::string Glob = quoteAsGlob(F.Name);
  if (!F.IsFromPython)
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

static Wording putInWords(const Profile &P, const Finding &F) {
  std::string Name = shorten(F.Name, 24);
  std::string Cost = formatDuration(F.CostNs);
  std::string Reference = formatDuration(F.ReferenceNs);
  switch (F.What) {
  case Finding::CompileTime:
    return {"compile_time",
            absl::StrCat(
                Name,
                F.Count > 1 ? absl::StrCat(" and ", F.Count - 1, " more") : "",
                " compiled for ", Cost, " and ran for ", Reference),
            absl::StrCat("Try ",
                         F.IsJax ? "jax_compilation_cache_dir" : "cache=True",
                         ", so that later runs load the code instead.")};
  case Finding::ManySignatures:
    return {
        "many_signatures",
        absl::StrCat(Name, " was compiled for ", F.Count,
                     " signatures, which took ", Cost),
        absl::StrCat("Pass it the same ", F.IsJax ? "shapes" : "types",
                     " each time; --view compilations shows what differed.")};
  case Finding::Uncacheable:
    return {
        "uncacheable",
        absl::StrCat(Name, " is uncacheable, so each run compiles it for ",
                     Cost),
        absl::StrCat("It ", F.Detail, ". Try passing that in as an argument.")};
  case Finding::Boxing:
    return {
        "boxing",
        absl::StrCat(Name, " spent ", Cost, " of its ", Reference,
                     " boxing and unboxing"),
        F.Detail.find("reflected") != std::string::npos
            ? "A reflected list or set is copied on each call. Try an array "
              "or numba.typed."
            : "Try passing and returning arrays, or calling it from jitted "
              "code."};
  case Finding::FrequentCalls:
    return {"frequent_calls",
            absl::StrCat("Python called ", Name, " ", formatCount(F.Count),
                         " times, for ~", Reference, " of work"),
            F.CostNs > F.ReferenceNs
                ? absl::StrCat("Dispatch took another ",
                               formatDuration(F.CostNs - F.ReferenceNs),
                               ". Try jitting the loop around it.")
                : "Each call costs more besides: see --dispatch. Try jitting "
                  "the loop around it."};
  case Finding::Imbalance:
    return {"imbalance",
            absl::StrCat("Unbalanced prange in ", Name, ", line ", F.Count,
                         ": ", Cost, " of its ", Reference),
            "Even out the iterations, or try a small "
            "numba.set_parallel_chunksize."};
  case Finding::ProbeCost:
    return {"probe_cost",
            absl::StrCat("Probing ", Name, " cost ~", Cost,
                         F.CostNs > 2 * F.ReferenceNs
                             ? ", which mostly shows in its callers"
                             : ", against ~" + Reference + " of self time"),
            adviseSkipping(P, F)};
  }
  return {};
}

Table makeFindingsTable(Analysis &A) {
  auto Format = [](const RowView &R) {
    return R.getText("problem") + ". " + R.getText("advice");
  };
  Table T{.Fields = {"kind", "name", "cost_ns", "problem", "advice"},
          .DefaultSort = "cost_ns",
          .Layout = {makeDurationColumn("cost", "cost_ns"),
                     {"finding", TextColumn::Left, Format}}};
  for (const Finding &F : findCosts(A)) {
    Wording Words = putInWords(A.getProfile(), F);
    T.Rows.push_back(
        {{Words.Kind, F.Name, F.CostNs, Words.Problem, Words.Advice}});
  }
  return T;
}

std::vector<std::string> summariseFindings(Analysis &A, Palette Colours) {
  constexpr size_t MaxShown = 3;
  std::vector<Finding> Found = findCosts(A);
  std::vector<std::string> Lines;
  for (size_t I = 0; I < std::min(Found.size(), MaxShown); ++I) {
    Wording Words = putInWords(A.getProfile(), Found[I]);
    Lines.push_back(Colours.paint(Style::Yellow,
                                  "* " + escapeControls(Words.Problem) + "."));
    Lines.push_back("  " + escapeControls(Words.Advice));
  }
  if (Found.size() > MaxShown)
    Lines.push_back(absl::StrCat("* and ", Found.size() - MaxShown,
                                 " more: see --view findings"));
  return Lines;
}

} // namespace jitscope
