//===- DefinedAgain.cpp - A function that is made anew --------------------===//

#include "findings/causes/CompileCosts.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findDefinedAgain(Analysis &A) {
  Findings Found;
  for (const CompileCost &Cost : selectCosts(A, &CompileCost::DefinedAgain)) {
    const CompileShare &Again = Cost.DefinedAgain;
    Found.push_back(Cost.report(
        Again,
        absl::StrCat("was compiled ",
                     Cost.Count > 1 ? absl::StrCat(Cost.Count, " times")
                                    : "again",
                     ", as a new function"),
        absl::StrCat(
            Again.Latest->Cause.has(Code::DefinedAt)
                ? Again.Latest->Cause.putInWords() + ". "
                : "",
            "Define it once, and pass what it captures as arguments.",
            Cost.isOfJax()
                ? ""
                : " cache=True helps only while the captured values repeat."),
        "were defined and compiled again"));
    // What is new may be an argument: the body of a scan, or a static function.
    if (const Phrase *Body = Again.Latest->Cause.find(Code::BodyAt);
        Body && Body->Arguments.size() == 3 &&
        absl::SimpleAtoi(Body->Arguments[2], &Found.back().Line)) {
      Found.back().Name = Body->Arguments[0];
      Found.back().File = Body->Arguments[1];
      Found.back().Problem.insert(0, shortenName(Found.back().Name) + " in ");
    }
  }
  return Found;
}

} // namespace jitscope
