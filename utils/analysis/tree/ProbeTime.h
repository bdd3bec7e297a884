//===- ProbeTime.h - What one node's or block's probes cost -----*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_PROBETIME_H
#define JITSCOPE_ANALYSIS_PROBETIME_H

#include "profile/Profile.h"

namespace jitscope {

/// What \p Count probes of \p Ps picoseconds each take.
uint64_t multiplyToNs(uint64_t Count, uint64_t Ps);

/// These are thread times: counts, at the costs that the runtime measured.
uint64_t estimateOverheadNs(const Profile &P, const Thread &T, const Node &N,
                            uint64_t TargetSelfNs);
uint64_t estimateOverheadNs(const Profile &P, const Block &B);

} // namespace jitscope

#endif
