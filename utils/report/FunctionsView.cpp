//===- FunctionsView.cpp - A row per function, or per signature -----------===//

#include "profile/FunctionTotals.h"
#include "report/Columns.h"
#include "report/Views.h"

namespace jitscope {

Table makeFunctionsTable(const Profile &P, Grouping By) {
  Catalog Subjects(P, By);
  std::vector<FunctionTotal> Totals = computeFunctionTotals(P, Subjects);
  uint64_t WholeNs = 0;
  for (const FunctionTotal &Total : Totals)
    WholeNs += Total.SelfNs;

  bool BySignature = By == Grouping::BySignature;
  Table T{.Fields = {"name", "file", "line"}, .DefaultSort = "self_ns"};
  addFigureColumns(T, WholeNs);
  T.Fields.insert(T.Fields.end(), {"compile_ns", "skipped"});
  if (BySignature)
    T.Fields.insert(T.Fields.end(), {"signature", "symbol"});
  T.Layout.insert(
      T.Layout.end(),
      {makeDurationColumn("compile", "compile_ns"),
       makeNameColumn(),
       makeLocationColumn(),
       {"skipped", TextColumn::Left,
        [](const RowView &R) { return R.getText("skipped"); }, Style::Yellow}});

  for (const FunctionTotal &Total : Totals) {
    const Subject &S = Subjects.getSubjects()[Total.Subject];
    Row &R = T.Rows.emplace_back();
    R.Cells = {S.Name, orNull(S.File), orNull(S.Line)};
    addFigureCells(R, Total);
    R.Cells.insert(R.Cells.end(), {Total.CompileNs, orNull(S.Skipped)});
    if (BySignature)
      R.Cells.insert(R.Cells.end(), {S.Signature, orNull(S.Symbol)});
  }
  return T;
}

} // namespace jitscope
