//===- CompilationsView.cpp - A row per compilation -----------------------===//

#include "analysis/tree/CompileTimes.h"
#include "report/Columns.h"
#include "report/Views.h"
#include "text/Units.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"

#include <set>

namespace jitscope {

static std::string formatNotes(const RowView &R) {
  std::vector<std::string> Notes = {R.getText("part"), R.getText("cause"),
                                    R.getText("reason"),
                                    R.getText("cache_reason")};
  // For programs that know no other field, the reason repeats some of these.
  for (size_t Other : {1, 3})
    if (absl::StrContains(Notes[2], Notes[Other]))
      Notes[Other].clear();
    else if (absl::StrContains(Notes[Other], Notes[2]))
      Notes[2].clear();
  if (!R.isNull("error"))
    Notes.push_back("failed: " + R.getText("error"));
  if (const auto &Passes = std::get<Phases>(R.get("passes")); !Passes.empty())
    Notes.push_back("slowest pass: " + Passes.front().first + ", " +
                    formatDuration(Passes.front().second));
  std::erase(Notes, "");
  return absl::StrJoin(Notes, "; ");
}

static TextColumn makePhaseColumn(const std::string &Phase) {
  auto Format = [Phase](const RowView &R) -> std::string {
    for (const auto &[Name, Ns] : std::get<Phases>(R.get("phases")))
      if (Name == Phase)
        return formatDuration(Ns);
    return "";
  };
  return {escapeControls(Phase), TextColumn::Right, Format, Style::Faint};
}

static std::vector<TextColumn> makeLayout(const Profile &P) {
  std::vector<TextColumn> Layout = {makeDurationColumn("start", "start_ns"),
                                    makeDurationColumn("total", "total_ns"),
                                    makeDurationColumn("self", "self_ns")};
  std::set<std::string> Seen;
  for (const Thread &T : P.Threads)
    for (const Compilation &C : T.Compilations)
      for (const auto &[Phase, Ns] : C.PhaseNs)
        if (Seen.insert(Phase).second)
          Layout.push_back(makePhaseColumn(Phase));

  auto FormatCache = [](const RowView &R) {
    std::string Cache = R.getText("cache");
    return Cache == "off" ? "" : Cache;
  };
  Layout.insert(Layout.end(),
                {{"cache", TextColumn::Left, FormatCache},
                 makeNameColumn(),
                 {"note", TextColumn::Left, formatNotes, Style::Yellow}});
  return Layout;
}

static Table makeCompilationsTable(Analysis &A) {
  const Profile &P = A.getProfile();
  Table T{.Fields = {"name", "signature", "file", "line", "part", "depth",
                     "start_ns", "total_ns", "self_ns", "phases", "cache",
                     "reason", "error", "passes", "cause", "cache_reason"},
          .DefaultSort = "start_ns",
          .Layout = makeLayout(P)};

  for (const CompileTime &Time : computeCompileTimes(P)) {
    const Compilation &C = *Time.Event;
    const Function &F = P.Functions[Time.Function];
    uint64_t Depth =
        Time.Parent ? RowView{T, *Time.Parent}.getNumber("depth") + 1 : 0;
    T.Rows.push_back(
        {{F.Name, F.Signature, orNull(F.File), orNull(F.Line),
          orNull(Time.Part.putInWords()), Depth, Time.StartNs, Time.TotalNs,
          Time.SelfNs, C.PhaseNs, orNull(C.Cache),
          orNull(C.Reason.putInWords()), orNull(C.Error), C.PassNs,
          orNull(C.Cause.putInWords()), orNull(C.CacheReason.putInWords())},
         Time.Parent});
  }
  return T;
}

constexpr View CompilationsView = {
    .Name = "compilations",
    .Description = "each compilation and cache load, in order",
    .MakeTable = makeCompilationsTable,
    .WhenEmpty = "Nothing was compiled."};

} // namespace jitscope
