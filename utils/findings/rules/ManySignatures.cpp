//===- ManySignatures.cpp - A function is compiled again and again --------===//

#include "findings/Rules.h"
#include "findings/causes/CompileCosts.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Findings findManySignatures(Analysis &A) {
  Findings Found;
  for (const CompileCost &Cost : computeCompileCosts(A))
    if (Cost.Signatures.size() >= 4 && Cost.Ns >= A.getWallTime().WallNs / 20)
      Found.push_back(
          {.Name = Cost.Compiled->Name,
           .CostNs = Cost.Ns,
           .Problem = absl::StrCat(shortenName(Cost.Compiled->Name),
                                   " was compiled for ", Cost.Signatures.size(),
                                   " signatures, which took ",
                                   formatDuration(Cost.Ns)),
           .Advice = absl::StrCat(
               "Pass it the same ",
               Cost.isOfJax() ? "shapes and static values" : "types",
               " each time; --view compilations shows what differed."),
           .IsForCaller = true});
  return Found;
}

} // namespace jitscope
