//===- FunctionsView.cpp - A row per function, or per signature -----------===//

#include "report/Columns.h"
#include "report/Units.h"
#include "report/Views.h"

namespace jitscope {

static std::string formatBoxing(const RowView &R) {
  uint64_t Ns = R.getNumber("boxing_ns");
  return Ns ? formatDuration(Ns, toMark(R.getFlag("boxing_estimated"))) : "";
}

Table makeFunctionsTable(Analysis &A, Grouping By) {
  const Profile &P = A.getProfile();
  const std::vector<FunctionTotal> &Totals = A.getTotals(By);
  uint64_t WholeNs = 0;
  // These two are options, and 0 must not stand for "not measured".
  bool TimedDispatch = false;
  bool CountedAllocations =
      P.Processes.front().Properties.contains("allocations");
  for (const FunctionTotal &Total : Totals) {
    WholeNs += Total.SelfNs;
    TimedDispatch |= Total.Costs.DispatchNs > 0;
    CountedAllocations |= Total.Costs.Allocations > 0;
  }

  bool BySignature = By == Grouping::BySignature;
  Table T{.Fields = {"name", "file", "line"}, .DefaultSort = "self_ns"};
  addFigureColumns(T, WholeNs);
  T.Fields.insert(T.Fields.end(),
                  {"compile_ns", "skipped", "boxing_ns", "boxing_estimated",
                   "dispatch_ns", "allocations", "allocated_bytes",
                   "overhead_ns"});
  if (BySignature)
    T.Fields.insert(T.Fields.end(), {"signature", "symbol"});
  T.Layout.insert(
      T.Layout.end(),
      {makeDurationColumn("compile", "compile_ns"),
       {"boxing", TextColumn::Right, formatBoxing},
       makeDurationColumn("dispatch", "dispatch_ns"),
       makeCountColumn("allocations", "allocations"),
       makeCountColumn("bytes", "allocated_bytes"),
       makeNameColumn(),
       makeLocationColumn(),
       {"skipped", TextColumn::Left,
        [](const RowView &R) { return R.getText("skipped"); }, Style::Yellow}});

  for (const FunctionTotal &Total : Totals) {
    const Subject &S = A.getSubject(By, Total.Subject);
    Row &R = T.Rows.emplace_back();
    R.Cells = {S.Name, orNull(S.File), orNull(S.Line)};
    addFigureCells(R, Total);
    R.Cells.insert(
        R.Cells.end(),
        {Total.CompileNs, orNull(S.Skipped), Total.Costs.BoxingNs,
         Total.Costs.BoxingIsEstimated,
         TimedDispatch ? Cell(Total.Costs.DispatchNs) : Cell(),
         CountedAllocations ? Cell(Total.Costs.Allocations) : Cell(),
         CountedAllocations ? Cell(Total.Costs.AllocatedBytes) : Cell(),
         P.Processes.front().Costs.TimedPs ? Cell(Total.OverheadNs) : Cell()});
    if (BySignature)
      R.Cells.insert(R.Cells.end(), {S.Signature, orNull(S.Symbol)});
  }
  return T;
}

} // namespace jitscope
