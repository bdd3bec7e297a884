//===- Clock.h - The system's clock -----------------------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_CLOCK_H
#define JITSCOPE_RUNTIME_CLOCK_H

#include <cstdint>
#include <ctime>

namespace jitscope::runtime {

/// Nanoseconds on a clock that all threads and processes of a machine share.
inline uint64_t now(clockid_t Clock = CLOCK_MONOTONIC) {
  timespec Time;
  clock_gettime(Clock, &Time);
  return (uint64_t(Time.tv_sec) * 1'000'000'000) + uint64_t(Time.tv_nsec);
}

} // namespace jitscope::runtime

#endif
