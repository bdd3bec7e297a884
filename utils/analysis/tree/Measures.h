//===- Measures.h - Which figures were measured for a function --*- C++ -*-===//
//
// A profile may merge runs that had different options, or that different
// releases recorded. A sum over a function's processes is whole only if each of
// them measured that figure.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_ANALYSIS_MEASURES_H
#define JITSCOPE_ANALYSIS_MEASURES_H

#include "analysis/tree/Catalog.h"

namespace jitscope {

/// The figures that a process may be without.
enum class Measure : uint8_t {
  Allocations,
  LiveMemory,
  Dispatch,
  GilWaits,
  ProbeCosts,
  LineTimes,
  LineCounts,
  Blocks,
  Timeline
};

/// How far each measure covers the processes of one function.
class Measures {
public:
  void add(Measure What, bool WasTaken) {
    (WasTaken ? Taken : Missed) |= getBit(What);
  }
  Measures &operator|=(const Measures &Other) {
    Taken |= Other.Taken;
    Missed |= Other.Missed;
    return *this;
  }

  bool isEmpty() const { return !Taken && !Missed; }
  bool someTook(Measure What) const { return Taken & getBit(What); }
  bool someMissed(Measure What) const { return Missed & getBit(What); }
  bool allTook(Measure What) const {
    return someTook(What) && !someMissed(What);
  }

private:
  static unsigned getBit(Measure What) { return 1U << unsigned(What); }

  unsigned Taken = 0;
  unsigned Missed = 0;
};

/// For each subject of the catalog. A function's processes are those in which
/// it ran, or may have run without a probe. If there are none, they are those
/// that know of it.
std::vector<Measures> computeMeasures(const Profile &P,
                                      const Catalog &Subjects);

} // namespace jitscope

#endif
