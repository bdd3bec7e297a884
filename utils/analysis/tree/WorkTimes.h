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
  bool isKnown() const { return Sums->HasAny && !Sums->HasUnknown; }
  uint64_t getNs(Work Does) const { return Sums->ByKind[size_t(Does)]; }
  /// Names every kind. The time that no sample explains goes to Other.
  Phases divide(uint64_t WholeNs) const;

private:
  struct Parts {
    bool operator==(const Parts &) const = default;

    std::array<uint64_t, WorkNames.size()> ByKind;
    bool HasAny;
    bool HasUnknown;
  };
  Sparse<Parts> Sums;
};

} // namespace jitscope

#endif
