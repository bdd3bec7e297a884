//===- UnrecordedThreads.h - Threads that have run only Python --*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_UNRECORDEDTHREADS_H
#define JITSCOPE_RUNTIME_UNRECORDEDTHREADS_H

#include "runtime/snapshot/ProcessSnapshot.h"

namespace jitscope::runtime {

/// A copy of Process::UnrecordedThreads. Each thread has only its root, and the
/// samples there.
class UnrecordedThreads {
public:
  /// The caller holds the process's mutex. Sightings are those since
  /// \p TimelineStartNs, unless that is 0.
  static UnrecordedThreads take(uint64_t TimelineStartNs = 0);

  void subtract(const UnrecordedThreads &Earlier);

  /// A thread that has gone on to run probes is in \p Snapshot already, and
  /// gets these samples too.
  void addTo(ProcessSnapshot &Snapshot) const;

private:
  std::map<pid_t, ThreadSnapshot> ById;
};

} // namespace jitscope::runtime

#endif
