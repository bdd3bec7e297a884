//===- OtherTime.h - The time outside compiling and jitted code -*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_OTHERTIME_H
#define JITSCOPE_ANALYSIS_OTHERTIME_H

#include "analysis/tree/WallTime.h"

namespace jitscope {

struct SampledTime {
  uint64_t Ns = 0;
  uint64_t Samples = 0;

  bool hasFewSamples() const { return Evidence{Samples, Ns}.isThin(Ns); }
};

struct OtherTime {
  /// With its waits.
  SampledTime Importing;
  /// Python and its libraries.
  SampledTime Python;
  SampledTime Waiting;
};

/// For the main thread, these and the unexplained time add up to
/// WallTime::OtherNs. The other threads are summed, as they were sampled.
struct OtherTimes {
  OtherTime Main;
  uint64_t UnexplainedNs = 0;
  OtherTime Background;
  /// Those that ran any code, in Python or jitted.
  uint64_t BackgroundThreads = 0;
};

OtherTimes computeOtherTimes(const Profile &P, const WallTime &Time);

} // namespace jitscope

#endif
