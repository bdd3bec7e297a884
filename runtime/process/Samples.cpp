//===- Samples.cpp - What the sampler has seen of a thread ----------------===//

#include "runtime/process/Samples.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>
#include <utility>

namespace jitscope::runtime {

void subtractSamples(SampleTotals &Samples, const SampleTotals &Removed) {
  for (const auto &[Where, Old] : Removed) {
    SampleTotal &Total = Samples[Where];
    Total = {minusOrZero(Total.Count, Old.Count),
             minusOrZero(Total.WeightNs, Old.WeightNs)};
  }
  std::erase_if(Samples, [](const auto &Each) { return !Each.second.Count; });
}

void StackSamples::add(const StackSamples &Other) {
  for (auto Part : {&StackSamples::Running, &StackSamples::Waiting})
    for (const auto &[Where, Total] : Other.*Part)
      (this->*Part)[Where] += Total;
}

void StackSamples::subtract(const StackSamples &Other) {
  subtractSamples(Running, Other.Running);
  subtractSamples(Waiting, Other.Waiting);
}

void SightingLog::add(Sighting Seen) {
  Skipped += Seen.Weight;
  if (Skipped.Count < Stride)
    return;
  Seen.Weight = std::exchange(Skipped, {});
  Kept.push_back(Seen);
  if (Kept.size() < MaxSightings)
    return;

  for (size_t I = 0; I < MaxSightings / 2; ++I) {
    Sighting Later = Kept[(2 * I) + 1];
    Later.Weight += Kept[2 * I].Weight;
    Kept[I] = Later;
  }
  Kept.resize(MaxSightings / 2);
  Stride *= 2;
}

std::span<const Sighting> SightingLog::find(uint64_t StartNs,
                                            uint64_t EndNs) const {
  auto First = std::ranges::lower_bound(Kept, StartNs, {}, &Sighting::Ns);
  return {First, std::ranges::lower_bound(First, Kept.end(), EndNs, {},
                                          &Sighting::Ns)};
}

} // namespace jitscope::runtime
