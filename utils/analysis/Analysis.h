//===- Analysis.h - What several views need of one profile ------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_ANALYSIS_H
#define JITSCOPE_ANALYSIS_ANALYSIS_H

#include "analysis/lines/Listings.h"
#include "analysis/tree/FunctionTotals.h"
#include "analysis/tree/WallTime.h"

#include <array>

namespace jitscope {

/// Works each part out once, when it is first asked for.
class Analysis {
public:
  explicit Analysis(const Profile &P) : P(P) {}

  const Profile &getProfile() const { return P; }
  const std::vector<PlacedNode> &getForest();
  const std::vector<Listing> &getListings();
  const WallTime &getWallTime();
  const Catalog &getCatalog(Grouping By);
  const std::vector<Branch> &getTree(Grouping By);
  const std::vector<FunctionTotal> &getTotals(Grouping By);

  const Subject &getSubject(Grouping By, size_t Index) {
    return getCatalog(By).getSubjects()[Index];
  }

private:
  template <typename T> using ByGrouping = std::array<std::optional<T>, 2>;

  const Profile &P;
  std::optional<std::vector<PlacedNode>> Forest;
  /// Filled along with the forest.
  std::vector<PlaceTime> PlaceTimes;
  std::optional<std::vector<Listing>> Listings;
  std::optional<WallTime> Time;
  ByGrouping<Catalog> Catalogs;
  ByGrouping<std::vector<Branch>> Trees;
  ByGrouping<std::vector<FunctionTotal>> Totals;
};

} // namespace jitscope

#endif
