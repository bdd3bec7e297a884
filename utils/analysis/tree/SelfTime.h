//===- SelfTime.h - Dividing time by samples --------------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_SELFTIME_H
#define JITSCOPE_ANALYSIS_SELFTIME_H

#include "profile/Profile.h"

namespace jitscope {

/// Each node's self time: its exact time, and its part of the shared time of
/// the owners under which it was sampled. Samples only move measured time, so
/// the sum is exact, and estimates fit inside their timed ancestors.
std::vector<uint64_t> computeSelfTimes(const Thread &T);

} // namespace jitscope

#endif
