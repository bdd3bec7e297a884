//===- Overhead.h - What profiling cost -------------------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_OVERHEAD_H
#define JITSCOPE_ANALYSIS_OVERHEAD_H

#include "analysis/tree/Forest.h"

namespace jitscope {

struct Overhead {
  /// Summed over threads, and part of the thread time of jitted code.
  uint64_t ProbeNs = 0;
  uint64_t JittedThreadNs = 0;
  /// The part of compiling that went to adding probes.
  uint64_t CompileNs = 0;
  /// What XLA's tracer took.
  uint64_t TracingNs = 0;
};

/// Returns nothing if a process does not say what its probes cost.
std::optional<Overhead> estimateOverhead(const Profile &P,
                                         const std::vector<PlacedNode> &Forest);

} // namespace jitscope

#endif
