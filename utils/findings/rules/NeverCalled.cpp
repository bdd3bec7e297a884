//===- NeverCalled.cpp - Declared signatures that go unused ---------------===//

#include "findings/causes/CompileCosts.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findNeverCalled(Analysis &A) {
  // A program that has not run to its end may be about to call them.
  if (const Profile &P = A.getProfile();
      P.Processes.front().EndedBy != Ending::Normal ||
      std::ranges::count(P.Processes, Ending::Checkpoint, &Process::EndedBy))
    return {};
  Findings Found;
  for (const CompileCost &Cost : selectCosts(A, &CompileCost::NeverCalled))
    Found.push_back(Cost.report(
        Cost.NeverCalled,
        "was compiled for its declared signatures, and never called",
        absl::StrCat(
            "Leave the signatures out, so that only a call compiles it. If its "
            "decorator needs them, define it only where it is used.",
            Cost.NeverCalled.Latest->Cache == "miss"
                ? " As it is, later runs will load it from the cache."
                : ""),
        "were compiled for declared signatures, and never called"));
  return Found;
}

} // namespace jitscope
