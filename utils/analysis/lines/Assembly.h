//===- Assembly.h - The samples of each instruction -------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_ASSEMBLY_H
#define JITSCOPE_ANALYSIS_ASSEMBLY_H

#include "analysis/lines/LineTimes.h"

namespace jitscope {

struct SampledCode {
  const MachineCode *Code = nullptr;
  /// The function that it was compiled for.
  const Function *Of = nullptr;
  /// For each instruction. A call has those of a callee that has no lines.
  std::vector<uint64_t> Samples;
  uint64_t AllSamples = 0;
};

/// Sums over the processes that ran the same code. The most sampled comes
/// first.
std::vector<SampledCode> computeAssembly(const Profile &P,
                                         const std::vector<PlaceTime> &Times);

} // namespace jitscope

#endif
