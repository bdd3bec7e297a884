//===- Loops.h - The time of each loop in the source ------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_LOOPS_H
#define JITSCOPE_ANALYSIS_LOOPS_H

#include "analysis/lines/LineTimes.h"

namespace jitscope {

/// A file and a line.
using Position = std::pair<std::string, uint64_t>;

struct LoopVersion {
  const CompiledLoop *Compiled = nullptr;
  bool IsInnermost = true;
  Evidence Time;
  WorkTimes MadeOf;
  /// Spent in the instructions of the loop around it, outside any inner loop.
  uint64_t AroundNs = 0;
};

/// All that the optimiser has made of one loop, wherever it was inlined. Its
/// times leave out the loops inside it, and callees that have probes.
struct SourceLoop {
  const CompiledLoop &describe() const { return *Versions.front().Compiled; }

  /// The slowest first.
  std::vector<LoopVersion> Versions;
  Evidence Time;
  uint64_t VectorSamples = 0;
  WorkTimes MadeOf;
  std::map<Position, WorkTimes> Lines;
  /// With the loops inside it.
  uint64_t TotalNs = 0;
  bool IsPython = false;
};

/// All loops of the code that was explained, the slowest first.
std::vector<SourceLoop> computeLoops(const Profile &P,
                                     const std::vector<PlaceTime> &Times);

} // namespace jitscope

#endif
