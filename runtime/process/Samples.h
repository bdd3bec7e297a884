//===- Samples.h - What the sampler has seen of a thread --------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_SAMPLES_H
#define JITSCOPE_RUNTIME_SAMPLES_H

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace jitscope::runtime {

struct SampleTotal {
  void add(uint64_t Ns) {
    ++Count;
    WeightNs += Ns;
  }
  SampleTotal &operator+=(const SampleTotal &Other) {
    Count += Other.Count;
    WeightNs += Other.WeightNs;
    return *this;
  }

  uint64_t Count = 0;
  uint64_t WeightNs = 0;
};
using SampleTotals = std::map<std::pair<uint32_t, uint32_t>, SampleTotal>;

/// Leaves out the places that then have no samples.
void subtractSamples(SampleTotals &Samples, const SampleTotals &Removed);

/// One look at a thread's Python stack.
struct Sighting {
  /// When it was taken, which is the end of the time that it stands for.
  uint64_t Ns = 0;
  SampleTotal Weight;
  uint32_t Node = 0;
  uint32_t Frame = 0;
  bool IsWaiting = false;
};

/// Both are by the indices of the node and the frame.
struct StackSamples {
  void add(const Sighting &Seen) {
    (Seen.IsWaiting ? Waiting : Running)[{Seen.Node, Seen.Frame}] +=
        Seen.Weight;
  }
  void add(const StackSamples &Other);
  void subtract(const StackSamples &Other);
  bool empty() const { return Running.empty() && Waiting.empty(); }

  SampleTotals Running;
  SampleTotals Waiting;
};

/// Sightings in order of time. When it is full it drops every other one, and
/// from then on keeps half as many, so it covers a run of any length.
class SightingLog {
public:
  static constexpr size_t MaxSightings = 1 << 14;

  void add(Sighting Seen);

  /// Those from \p StartNs up to \p EndNs.
  std::span<const Sighting> find(uint64_t StartNs, uint64_t EndNs) const;

private:
  std::vector<Sighting> Kept;
  /// How many sightings each of those stands for.
  uint64_t Stride = 1;
  /// The weight of those that have been left out since the last.
  SampleTotal Skipped;
};

struct SampledStacks {
  StackSamples Totals;
  SightingLog Log;
};

} // namespace jitscope::runtime

#endif
