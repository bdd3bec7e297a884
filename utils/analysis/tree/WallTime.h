//===- WallTime.h - Where the wall time went --------------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_WALLTIME_H
#define JITSCOPE_ANALYSIS_WALLTIME_H

#include "analysis/tree/Forest.h"

#include <set>

namespace jitscope {

struct BusyTime {
  uint64_t CompileNs = 0;
  uint64_t JittedNs = 0;
  /// The part of that which was spent waiting for the GIL.
  uint64_t GilWaitNs = 0;
  /// Samples decided where jitted code ends and everything else begins.
  bool IsEstimated = false;
  Evidence Sampled;
};

/// Threads overlap, so only one thread's time can add up to the wall time. That
/// is the thread which started the recording; the others are summed apart.
struct WallTime {
  uint64_t getJittedNs() const { return Main.JittedNs + Background.JittedNs; }

  uint64_t WallNs = 0;
  BusyTime Main;
  uint64_t OtherNs = 0;
  BusyTime Background;
  /// Those that compiled, or ran jitted code.
  std::set<const Thread *> BackgroundThreads;
};

WallTime computeWallTime(const Profile &P,
                         const std::vector<PlacedNode> &Forest);

} // namespace jitscope

#endif
