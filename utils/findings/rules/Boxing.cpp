//===- Boxing.cpp - Converting arguments outweighs the work ---------------===//

#include "findings/causes/Boxing.h"
#include "findings/Rules.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

bool isMostlyBoxing(Analysis &A, const FunctionTotal &Total) {
  return Total.Costs->BoxingNs >=
         std::max({Total.TotalNs / 2, A.getWallTime().getJittedNs() / 10,
                   Total.Costs->EntryCalls * 2 * Microsecond, Millisecond / 4});
}

Findings findBoxing(Analysis &A) {
  Findings Found;
  for (const FunctionTotal &Total : A.getTotals(Grouping::BySignature))
    if (const Subject &S = A.getSubject(Grouping::BySignature, Total.Subject);
        S.IsFromPython && !S.IsGenerated && isMostlyBoxing(A, Total))
      Found.push_back(
          {.Name = S.Name,
           .CostNs = Total.Costs->BoxingNs,
           .Problem = absl::StrCat(shortenName(S.Name), " spent ",
                                   formatDuration(Total.Costs->BoxingNs),
                                   " of its ", formatDuration(Total.TotalNs),
                                   " boxing and unboxing"),
           .Advice = S.Signature.find("reflected") != std::string::npos
                         ? "A reflected list or set is copied on each call. "
                           "Try an array or numba.typed."
                         : "Try passing and returning arrays, or calling it "
                           "from jitted code."});
  return Found;
}

} // namespace jitscope
