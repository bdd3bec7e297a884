//===- Places.h - Which of our threads a line of the trace is ---*- C++ -*-===//

#ifndef JITSCOPE_XLA_PLACES_H
#define JITSCOPE_XLA_PLACES_H

#include "runtime/importers/xla/Trace.h"

#include <optional>

namespace jitscope::runtime::xla {

struct Place {
  /// Index in Process::Threads, unless the runtime has never seen the thread.
  std::optional<size_t> Thread;
  uint32_t Node = 0;
};

/// Lasts from one trace to the next.
class Places {
public:
  /// Call these before and after reading each trace.
  void learnThreads();
  void rememberPositions(const Trace &Events);

  /// \p Position is the line's latest such event in this trace, if any.
  Place find(uint64_t LineId, const Event *Position, uint64_t Ns) const;

private:
  /// By line: where its thread last said that it was.
  std::map<uint64_t, Place> Latest;
  /// A new thread may get the id of one that has ended.
  std::multimap<uint64_t, size_t> ThreadsByLine;
  size_t KnownThreads = 0;
};

} // namespace jitscope::runtime::xla

#endif
