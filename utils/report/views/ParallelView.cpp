//===- ParallelView.cpp - A row per parallel loop -------------------------===//

#include "analysis/tree/ParallelTotals.h"
#include "report/Columns.h"
#include "report/Views.h"

#include "absl/strings/str_format.h"

namespace jitscope {

static Table makeParallelTable(Analysis &A) {
  const Profile &P = A.getProfile();
  auto FormatSpeedup = [](const RowView &R) {
    return absl::StrFormat("%.2f", std::get<double>(R.get("speedup")));
  };
  Table T{.Fields = {"name", "signature", "file", "line", "launches", "wall_ns",
                     "thread_ns", "imbalance_ns", "launch_ns", "speedup"},
          .DefaultSort = "wall_ns",
          .Layout = {makeDurationColumn("wall", "wall_ns"),
                     makeDurationColumn("threads", "thread_ns"),
                     makeDurationColumn("imbalance", "imbalance_ns"),
                     makeDurationColumn("launching", "launch_ns"),
                     {"speed-up", TextColumn::Right, FormatSpeedup},
                     makeCountColumn("launches", "launches"),
                     makeNameColumn(),
                     makeLocationColumn()}};
  for (const ParallelTotal &Total : computeParallelTotals(P)) {
    const Function &F = *Total.Where;
    T.Rows.push_back(
        {{F.Name, F.Signature, orNull(F.File), orNull(F.Line), Total.Launches,
          Total.WallNs, Total.ThreadNs, Total.ImbalanceNs, Total.getLaunchNs(),
          double(Total.ThreadNs) /
              double(std::max<uint64_t>(Total.WallNs, 1))}});
  }
  return T;
}

constexpr View ParallelView = {
    .Name = "parallel",
    .Description = "balance, launch cost and speed-up of each prange",
    .MakeTable = makeParallelTable,
    .WhenEmpty = "No parallel loop ran."};

} // namespace jitscope
