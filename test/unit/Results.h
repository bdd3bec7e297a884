//===- Results.h - A profile's figures, by name -----------------*- C++ -*-===//

#ifndef JITSCOPE_TEST_RESULTS_H
#define JITSCOPE_TEST_RESULTS_H

#include "profile/FunctionTotals.h"
#include "profile/Reader.h"

#include <gtest/gtest.h>
#include <sstream>

namespace jitscope::test {

inline Profile parse(const std::string &Text) {
  std::istringstream In(Text);
  absl::StatusOr<Profile> Result = readProfile(In);
  EXPECT_TRUE(Result.ok()) << Result.status();
  return Result.ok() ? *Result : Profile();
}

/// By name, with the signature appended when grouping by that.
inline std::map<std::string, FunctionTotal>
getTotals(const Profile &P, Grouping By = Grouping::ByFunction) {
  Catalog Subjects(P, By);
  std::map<std::string, FunctionTotal> Totals;
  for (const FunctionTotal &Total : computeFunctionTotals(P, Subjects)) {
    const Subject &S = Subjects.getSubjects()[Total.Subject];
    Totals[S.Name + S.Signature] = Total;
  }
  return Totals;
}

/// By path, as in "a/b".
inline std::map<std::string, Branch> getTree(const Profile &P) {
  Catalog Subjects(P, Grouping::ByFunction);
  std::vector<std::string> Paths;
  std::map<std::string, Branch> Tree;
  for (const Branch &B : mergeTrees(P, Subjects)) {
    Paths.push_back((B.Parent ? Paths[*B.Parent] + "/" : "") +
                    Subjects.getSubjects()[B.Subject].Name);
    Tree[Paths.back()] = B;
  }
  return Tree;
}

} // namespace jitscope::test

#endif
