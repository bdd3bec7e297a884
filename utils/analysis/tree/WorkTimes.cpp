//===- WorkTimes.cpp - Sampled time, by kind of work ----------------------===//

#include "analysis/tree/WorkTimes.h"

namespace jitscope {

void WorkTimes::add(std::optional<Work> Does, uint64_t Ns) {
  Parts &Own = Sums.edit();
  Own.ByKind[size_t(Does.value_or(Work::Other))] += Ns;
  Own.HasAny = true;
  Own.HasUnknown |= !Does;
}

WorkTimes &WorkTimes::operator+=(const WorkTimes &Other) {
  if (!Other.Sums->HasAny)
    return *this;
  for (size_t I = 0; I < WorkNames.size(); ++I)
    add(Work(I), Other.getNs(Work(I)));
  Sums.edit().HasUnknown |= Other.Sums->HasUnknown;
  return *this;
}

Phases WorkTimes::divide(uint64_t WholeNs) const {
  Phases Divided;
  for (size_t I = 0; I < WorkNames.size(); ++I) {
    uint64_t Ns =
        Work(I) == Work::Other ? WholeNs : std::min(getNs(Work(I)), WholeNs);
    Divided.emplace_back(WorkNames[I], Ns);
    WholeNs -= Ns;
  }
  return Divided;
}

} // namespace jitscope
