//===- RegionTotals.h - Figures per parallel region -------------*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_REGIONTOTALS_H
#define JITSCOPE_PROFILE_REGIONTOTALS_H

#include "profile/Profile.h"

namespace jitscope {

struct RegionTotal {
  /// Its function's name and signature, with its own line.
  const Function *Where = nullptr;
  uint64_t Launches = 0;
  uint64_t WallNs = 0;
  uint64_t ThreadNs = 0;
  /// How much longer the busiest thread worked than the average one.
  uint64_t ImbalanceNs = 0;
};

std::vector<RegionTotal> computeRegionTotals(const Profile &P);

} // namespace jitscope

#endif
