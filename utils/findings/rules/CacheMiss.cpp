//===- CacheMiss.cpp - A cache that no later run can hit ------------------===//

#include "findings/causes/CompileCosts.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findCacheMiss(Analysis &A) {
  Findings Found;
  for (const CompileCost &Cost : selectCosts(A, &CompileCost::AlwaysMissed)) {
    const Message &Why = Cost.AlwaysMissed.Latest->CacheReason;
    Found.push_back(Cost.report(
        Cost.AlwaysMissed, "misses its cache in every run",
        absl::StrCat("That is because ", Why.putInWords(), ". ",
                     Why.has(Code::ArgumentNotCacheable)
                         ? "Call the function by its global name, or pass "
                           "plain arrays in place of a jitclass."
                         : "Refer to it by a global name."),
        "miss their cache in every run"));
  }
  return Found;
}

} // namespace jitscope
