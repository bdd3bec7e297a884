//===- WorkTimes.h - Sampled time, by kind of work --------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_WORKTIMES_H
#define JITSCOPE_ANALYSIS_WORKTIMES_H

#include "profile/Profile.h"

namespace jitscope {

class WorkTimes {
public:
  void add(std::optional<Work> Does, uint64_t Ns);
  WorkTimes &operator+=(const WorkTimes &Other);

  /// False if there is no sample, or one that does not say what it was doing.
  bool isKnown() const { return !ByKind.empty() && !HasUnknown; }
  uint64_t getNs(Work Does) const {
    return ByKind.empty() ? 0 : ByKind[size_t(Does)];
  }
  /// Names every kind. The time that no sample explains goes to Other.
  Phases divide(uint64_t WholeNs) const;

private:
  /// Empty until the first sample, since most nodes have none.
  std::vector<uint64_t> ByKind;
  bool HasUnknown = false;
};

} // namespace jitscope

#endif
