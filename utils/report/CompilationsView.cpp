//===- CompilationsView.cpp - A row per compilation -----------------------===//

#include "profile/CompileTimes.h"
#include "report/Columns.h"
#include "report/Views.h"

#include "absl/strings/str_join.h"

namespace jitscope {

static std::string formatNotes(const RowView &R) {
  std::vector<std::string> Notes = {R.getText("part"), R.getText("reason")};
  if (!R.isNull("error"))
    Notes.push_back("failed: " + R.getText("error"));
  std::erase(Notes, "");
  return absl::StrJoin(Notes, "; ");
}

Table makeCompilationsTable(const Profile &P) {
  Table T{.Fields = {"name", "signature", "file", "line", "part", "depth",
                     "start_ns", "total_ns", "self_ns", "phases", "cache",
                     "reason", "error"},
          .DefaultSort = "start_ns",
          .Layout = {makeDurationColumn("start", "start_ns"),
                     makeDurationColumn("total", "total_ns"),
                     makeDurationColumn("self", "self_ns"),
                     {"cache", TextColumn::Left,
                      [](const RowView &R) { return R.getText("cache"); }},
                     makeNameColumn(),
                     {"note", TextColumn::Left, formatNotes, Style::Yellow}}};

  for (const CompileTime &Time : computeCompileTimes(P)) {
    const Compilation &C = *Time.Event;
    const Function &F = P.Functions[C.Function];
    uint64_t Depth =
        Time.Parent ? RowView{T, *Time.Parent}.getNumber("depth") + 1 : 0;
    T.Rows.push_back(
        {{F.Name, F.Signature, orNull(F.File), orNull(F.Line), orNull(C.Part),
          Depth, C.StartNs, Time.TotalNs, Time.SelfNs, C.PhaseNs,
          orNull(C.Cache), orNull(C.Reason), orNull(C.Error)},
         Time.Parent});
  }
  return T;
}

} // namespace jitscope
