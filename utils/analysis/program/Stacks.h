//===- Stacks.h - Questions about Python's stacks ---------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_STACKS_H
#define JITSCOPE_ANALYSIS_STACKS_H

#include "profile/Profile.h"

namespace jitscope {

/// Indices in Profile::Frames, the outermost first.
using Stack = std::vector<size_t>;
Stack listFrames(const Profile &P, std::optional<size_t> Innermost);

/// How many of their first frames are of the same functions.
size_t countCommonFrames(const Profile &P, const Stack &First,
                         const Stack &Second);

/// For each frame, whether it or one of its callers has the role \p Kind.
std::vector<bool> findFramesUnder(const Profile &P, Role Kind);

/// For each node, whether it or one of its ancestors is compiled code.
std::vector<bool> findJittedNodes(const Profile &P, const Thread &T);

/// The stack that made all of a node's calls, if that is known.
std::optional<size_t> findSite(const Profile &P, const Thread &T,
                               const Node &N);

/// Whether it is a part of Numba or JAX, and so of how a call gets to jitted
/// code.
bool isOfJit(const Function &F);

/// The weights of samples add up to about the time in which they were taken,
/// and a time is divided in their proportions. But if they fall well short of
/// \p ExactNs, then sampling was off or held up, and they may not speak for the
/// rest. This returns what to divide each weight by, for its share.
uint64_t findWholeWeight(uint64_t ExactNs, uint64_t SumOfWeightsNs);

/// The same, for a part of the wall time. Only the thread that started the
/// recording is known to have lived through all of that.
uint64_t findWholeWeightOfThread(const Thread &T, uint64_t ExactNs,
                                 uint64_t SumOfWeightsNs);

} // namespace jitscope

#endif
