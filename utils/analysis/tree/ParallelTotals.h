//===- ParallelTotals.h - Figures per parallel loop -------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_PARALLELTOTALS_H
#define JITSCOPE_ANALYSIS_PARALLELTOTALS_H

#include "profile/Profile.h"

namespace jitscope {

struct ParallelTotal {
  /// The time to start and join the workers: that in which not even the busiest
  /// one was working.
  uint64_t getLaunchNs() const { return WallNs - std::min(BusiestNs, WallNs); }

  /// Its function's name and signature, with its own line.
  const Function *Where = nullptr;
  uint64_t Launches = 0;
  uint64_t WallNs = 0;
  uint64_t ThreadNs = 0;
  uint64_t BusiestNs = 0;
  /// How much longer the busiest thread worked than the average one.
  uint64_t ImbalanceNs = 0;
};

std::vector<ParallelTotal> computeParallelTotals(const Profile &P);

} // namespace jitscope

#endif
