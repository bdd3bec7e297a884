//===- Calls.h - The calls on a thread's timeline ---------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_CALLS_H
#define JITSCOPE_ANALYSIS_CALLS_H

#include "profile/Profile.h"

namespace jitscope {

struct Interval {
  uint64_t StartNs = 0;
  uint64_t EndNs = 0;
};

/// A call of a function or a kernel, with its wrapper folded in.
struct Call {
  /// Index in Profile::Functions.
  size_t Function = 0;
  Interval Whole;
  /// Without the boxing on either side.
  Interval Body;
  /// The call that made it, whatever regions lie between.
  std::optional<size_t> Caller;
  bool FollowsUnseen = false;
  bool IsGuessed = false;
  bool IsQueued = false;
  /// Index in Profile::Frames of the Python stack that made it.
  std::optional<size_t> Site;
};

/// The outermost calls, and those known to be inside them. Leaves out the
/// elements of a ufunc, and what the workers of a parallel loop call.
std::vector<Call> findCalls(const Profile &P, const Thread &T);

} // namespace jitscope

#endif
