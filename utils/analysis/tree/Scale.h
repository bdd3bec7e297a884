//===- Scale.h - Proportions of times ---------------------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_SCALE_H
#define JITSCOPE_ANALYSIS_SCALE_H

#include "absl/numeric/int128.h"

#include <cstdint>

namespace jitscope {

/// Rounds down, and gives 0 for a denominator of 0.
inline uint64_t scale(uint64_t Value, uint64_t Numerator,
                      uint64_t Denominator) {
  return Denominator ? uint64_t(absl::uint128(Value) * Numerator / Denominator)
                     : 0;
}

} // namespace jitscope

#endif
