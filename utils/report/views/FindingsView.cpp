//===- FindingsView.cpp - What to fix -------------------------------------===//

#include "findings/Rules.h"
#include "report/Columns.h"
#include "report/ForPeople.h"

namespace jitscope {

static Table makeFindingsTable(Analysis &A) {
  auto Format = [](const RowView &R) { return R.getText("problem") + "."; };
  Table T{.Fields = {"kind", "name", "cost_ns", "problem", "advice", "file",
                     "line", "package"},
          .DefaultSort = "cost_ns",
          .Layout = {makeDurationColumn("cost", "cost_ns"),
                     makeLocationColumn(),
                     {"finding", TextColumn::Left, Format}}};
  for (const Finding &F : findCosts(A))
    T.Rows.push_back({{F.Kind, F.Name, F.CostNs, F.Problem, F.Advice,
                       orNull(F.File), orNull(F.Line), orNull(F.Package)}});
  return T;
}

static absl::Status writeFindings(std::ostream &Out, Analysis &A,
                                  const Selection &Wanted, Palette Colours) {
  return writeWithParagraphs(
      Out, A, FindingsView, Wanted, Colours,
      [](const RowView &R) { return std::vector{R.getText("advice")}; });
}

constexpr View FindingsView = {.Name = "findings",
                               .Description = "what to fix, with its cost",
                               .MakeTable = makeFindingsTable,
                               .WhenEmpty = "Nothing stands out.",
                               .WriteText = writeFindings};

} // namespace jitscope
