//===- TreeView.cpp - A row per path of calls -----------------------------===//

#include "report/Columns.h"
#include "report/Views.h"

namespace jitscope {

Table makeTreeTable(Analysis &A, Grouping By) {
  const std::vector<Branch> &Tree = A.getTree(By);
  uint64_t WholeNs = 0;
  for (const Branch &B : Tree)
    WholeNs += B.SelfNs;

  Table T{.Fields = {"path", "name", "signature"}, .DefaultSort = "total_ns"};
  addFigureColumns(T, WholeNs);
  T.Layout.push_back(makeNameColumn());

  T.Rows.reserve(Tree.size());
  for (const Branch &B : Tree) {
    const Subject &S = A.getSubject(By, B.Subject);
    Row &R = T.Rows.emplace_back(Row{.Parent = B.Parent});
    R.Cells.reserve(T.Fields.size());
    R.Cells.insert(R.Cells.end(), {PathFromRoot(), S.Name, S.Signature});
    addFigureCells(R, B);
  }
  return T;
}

} // namespace jitscope
