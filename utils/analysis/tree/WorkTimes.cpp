//===- WorkTimes.cpp - Sampled time, by kind of work ----------------------===//

#include "analysis/tree/WorkTimes.h"

namespace jitscope {

void WorkTimes::add(std::optional<Work> Does, uint64_t Ns) {
  ByKind.resize(WorkNames.size());
  ByKind[size_t(Does.value_or(Work::Other))] += Ns;
  HasUnknown |= !Does;
}

WorkTimes &WorkTimes::operator+=(const WorkTimes &Other) {
  for (size_t I = 0; I < Other.ByKind.size(); ++I)
    add(Work(I), Other.ByKind[I]);
  HasUnknown |= Other.HasUnknown;
  return *this;
}

Phases WorkTimes::divide(uint64_t WholeNs) const {
  Phases Parts;
  for (size_t I = 0; I < WorkNames.size(); ++I) {
    uint64_t Ns =
        Work(I) == Work::Other ? WholeNs : std::min(getNs(Work(I)), WholeNs);
    Parts.emplace_back(WorkNames[I], Ns);
    WholeNs -= Ns;
  }
  return Parts;
}

} // namespace jitscope
