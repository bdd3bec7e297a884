//===- Results.h - A profile's figures, by name -----------------*- C++ -*-===//

#ifndef JITSCOPE_TEST_RESULTS_H
#define JITSCOPE_TEST_RESULTS_H

#include "profile/Analysis.h"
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
  Analysis A(P);
  std::map<std::string, FunctionTotal> Totals;
  for (const FunctionTotal &Total : A.getTotals(By)) {
    const Subject &S = A.getSubject(By, Total.Subject);
    Totals[S.Name + S.Signature] = Total;
  }
  return Totals;
}

/// By path, as in "a/b".
inline std::map<std::string, Branch> getTree(const Profile &P) {
  Analysis A(P);
  std::vector<std::string> Paths;
  std::map<std::string, Branch> Tree;
  for (const Branch &B : A.getTree(Grouping::ByFunction)) {
    Paths.push_back((B.Parent ? Paths[*B.Parent] + "/" : "") +
                    A.getSubject(Grouping::ByFunction, B.Subject).Name);
    Tree[Paths.back()] = B;
  }
  return Tree;
}

} // namespace jitscope::test

#endif
