//===- ParallelView.cpp - A row per parallel loop -------------------------===//

#include "analysis/tree/ParallelTotals.h"
#include "report/Columns.h"
#include "report/Views.h"

namespace jitscope {

static Table makeParallelTable(Analysis &A) {
  const Profile &P = A.getProfile();
  Table T{.Fields = {"name", "signature", "file", "line", "launches", "wall_ns",
                     "thread_ns", "imbalance_ns"},
          .DefaultSort = "wall_ns",
          .Layout = {makeDurationColumn("wall", "wall_ns"),
                     makeDurationColumn("threads", "thread_ns"),
                     makeDurationColumn("imbalance", "imbalance_ns"),
                     makeCountColumn("launches", "launches"), makeNameColumn(),
                     makeLocationColumn()}};
  for (const ParallelTotal &Total : computeParallelTotals(P)) {
    const Function &F = *Total.Where;
    T.Rows.push_back(
        {{F.Name, F.Signature, orNull(F.File), orNull(F.Line), Total.Launches,
          Total.WallNs, Total.ThreadNs, Total.ImbalanceNs}});
  }
  return T;
}

constexpr View ParallelView = {
    .Name = "parallel",
    .Description = "wall time, thread time and imbalance of each prange",
    .MakeTable = makeParallelTable,
    .WhenEmpty = "No parallel loop ran."};

} // namespace jitscope
