//===- TreeView.cpp - A row per path of calls -----------------------------===//

#include "report/Columns.h"
#include "report/Views.h"

namespace jitscope {

Table makeTreeTable(const Profile &P, Grouping By) {
  Catalog Subjects(P, By);
  std::vector<Branch> Tree = mergeTrees(P, Subjects);
  uint64_t WholeNs = 0;
  for (const Branch &B : Tree)
    WholeNs += B.SelfNs;

  Table T{.Fields = {"path", "name", "signature"}, .DefaultSort = "total_ns"};
  addFigureColumns(T, WholeNs);
  T.Layout.push_back(makeNameColumn());

  T.Rows.reserve(Tree.size());
  for (const Branch &B : Tree) {
    const Subject &S = Subjects.getSubjects()[B.Subject];
    T.Rows.push_back({{PathFromRoot(), S.Name, S.Signature}, B.Parent});
    addFigureCells(T.Rows.back(), B);
  }
  return T;
}

} // namespace jitscope
