//===- Calibration.h - What probes cost on this machine ---------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_CALIBRATION_H
#define JITSCOPE_RUNTIME_CALIBRATION_H

#include <cstdint>

namespace jitscope::runtime {

/// Picoseconds for an entry with its exit, or for one block's counter.
struct ProbeCosts {
  uint64_t Counted = 0;
  /// The same in a function that was not inlined, whose call hides some of it.
  uint64_t Called = 0;
  /// Each of these must wait for the one before.
  uint64_t Recursive = 0;
  /// A function that calls itself stays in its node.
  uint64_t SelfRecursive = 0;
  uint64_t Unlowered = 0;
  uint64_t Timed = 0;
  uint64_t Block = 0;
};

/// Runs the probes' logic on a tree of its own, for about 0.2 ms.
ProbeCosts measureProbeCosts();

} // namespace jitscope::runtime

#endif
