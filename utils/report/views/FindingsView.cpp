//===- FindingsView.cpp - What to fix, in words ---------------------------===//

#include "findings/Rules.h"
#include "report/Columns.h"
#include "report/Views.h"

namespace jitscope {

static Table makeFindingsTable(Analysis &A) {
  auto Format = [](const RowView &R) {
    return R.getText("problem") + ". " + R.getText("advice");
  };
  Table T{.Fields = {"kind", "name", "cost_ns", "problem", "advice"},
          .DefaultSort = "cost_ns",
          .Layout = {makeDurationColumn("cost", "cost_ns"),
                     {"finding", TextColumn::Left, Format}}};
  for (const Finding &F : findCosts(A))
    T.Rows.push_back({{F.Kind, F.Name, F.CostNs, F.Problem, F.Advice}});
  return T;
}

constexpr View FindingsView = {.Name = "findings",
                               .Description = "what to fix, with its cost",
                               .MakeTable = makeFindingsTable,
                               .WhenEmpty = "Nothing stands out."};

} // namespace jitscope
