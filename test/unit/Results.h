//===- Results.h - A profile's figures, by name -----------------*- C++ -*-===//

#ifndef JITSCOPE_TEST_RESULTS_H
#define JITSCOPE_TEST_RESULTS_H

#include "analysis/Analysis.h"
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

/// A map that fails the test when asked for a name that it lacks. A plain map
/// would make up an entry of zeros, which passes any check for 0 or for "less".
template <typename Figures> struct ByName : std::map<std::string, Figures> {
  Figures &operator[](const std::string &Name) {
    auto [Found, IsNew] = this->try_emplace(Name);
    EXPECT_FALSE(IsNew) << "the profile has no " << Name;
    return Found->second;
  }

  /// Of two namesakes, a test would see only one.
  void add(const std::string &Name, const Figures &Value) {
    EXPECT_TRUE(this->try_emplace(Name, Value).second)
        << "the profile has more than one " << Name;
  }
};

/// By name, with the signature appended when grouping by that.
inline ByName<FunctionTotal> getTotals(const Profile &P,
                                       Grouping By = Grouping::ByFunction) {
  Analysis A(P);
  ByName<FunctionTotal> Totals;
  for (const FunctionTotal &Total : A.getTotals(By)) {
    const Subject &S = A.getSubject(By, Total.Subject);
    Totals.add(S.Name + S.Signature, Total);
  }
  return Totals;
}

/// By path, as in "a/b".
inline ByName<Branch> getTree(const Profile &P) {
  Analysis A(P);
  std::vector<std::string> Paths;
  ByName<Branch> Tree;
  for (const Branch &B : A.getTree(Grouping::ByFunction)) {
    Paths.push_back((B.Parent ? Paths[*B.Parent] + "/" : "") +
                    A.getSubject(Grouping::ByFunction, B.Subject).Name);
    Tree.add(Paths.back(), B);
  }
  return Tree;
}

} // namespace jitscope::test

#endif
