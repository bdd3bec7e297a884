//===- TimelineTotals.h - How many calls are on the timeline ----*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_TIMELINETOTALS_H
#define JITSCOPE_ANALYSIS_TIMELINETOTALS_H

#include "profile/Profile.h"

namespace jitscope {

struct TimelineTotals {
  uint64_t Kept = 0;
  /// For lack of room.
  uint64_t Dropped = 0;
  /// Calls that read no clock.
  uint64_t Untimed = 0;
};

/// A call counts once, with its wrapper. A region counts as a call.
TimelineTotals computeTimelineTotals(const Profile &P);

} // namespace jitscope

#endif
