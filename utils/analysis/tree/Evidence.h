//===- Evidence.h - How far a sampled time can be trusted -------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_EVIDENCE_H
#define JITSCOPE_ANALYSIS_EVIDENCE_H

#include <cstdint>

namespace jitscope {

struct Evidence {
  bool operator==(const Evidence &) const = default;
  Evidence &operator+=(const Evidence &Other) {
    Samples += Other.Samples;
    SampledNs += Other.SampledNs;
    return *this;
  }

  /// Whether chance alone could well move a time of \p Ns by a fifth. For a
  /// time that is all sampled, that means fewer than about 25 samples.
  bool isThin(uint64_t Ns) const {
    // The one more stands for the sample that might have come and did not.
    constexpr double PeriodNs = 1e6;
    double Spread = 5 * (double(SampledNs) + PeriodNs);
    return Spread * Spread > double(Ns) * double(Ns) * (double(Samples) + 1);
  }

  uint64_t Samples = 0;
  /// The part of the time that they decided.
  uint64_t SampledNs = 0;
};

} // namespace jitscope

#endif
