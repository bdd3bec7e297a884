//===- Rules.cpp - Costs that a user can remove ---------------------------===//

#include "findings/Rules.h"
#include "text/Text.h"

namespace jitscope {

/// For the findings that are about a whole function, if no other has its name.
static void addPositions(Findings &All, Analysis &A) {
  std::multimap<std::string_view, const Subject *> ByName;
  for (const Subject &Each : A.getCatalog(Grouping::ByFunction).getSubjects())
    if (Each.Kind == Role::Body)
      ByName.emplace(Each.Name, &Each);
  for (Finding &Each : All)
    if (Each.File.empty() && ByName.count(Each.Name) == 1) {
      const Subject &Named = *ByName.find(Each.Name)->second;
      Each.File = Named.File;
      Each.Line = Named.Line;
    }
}

Findings findCosts(Analysis &A) {
  static constexpr std::pair<const char *, Findings (*)(Analysis &)> Rules[] = {
#define RULE(Name, Kind) {Kind, find##Name},
#include "findings/Rules.def"
  };
  Findings All;
  for (auto [Kind, Find] : Rules)
    for (Finding &Each : Find(A))
      All.emplace_back(std::move(Each)).Kind = Kind;
  if (!All.empty())
    addPositions(All, A);
  std::ranges::stable_sort(All, std::greater(), &Finding::CostNs);
  return All;
}

std::string shortenName(const std::string &Name) {
  return shortenInMiddle(Name, 24);
}

} // namespace jitscope
