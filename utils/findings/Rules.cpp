//===- Rules.cpp - Costs that a user can remove ---------------------------===//

#include "findings/Rules.h"
#include "text/Text.h"

namespace jitscope {

Findings findCosts(Analysis &A) {
  static constexpr std::pair<const char *, Findings (*)(Analysis &)> Rules[] = {
#define RULE(Name, Kind) {Kind, find##Name},
#include "findings/Rules.def"
  };
  Findings All;
  for (auto [Kind, Find] : Rules)
    for (Finding &Each : Find(A))
      All.emplace_back(std::move(Each)).Kind = Kind;
  std::ranges::stable_sort(All, std::greater(), &Finding::CostNs);
  return All;
}

std::string shortenName(const std::string &Name) {
  return shortenInMiddle(Name, 24);
}

} // namespace jitscope
