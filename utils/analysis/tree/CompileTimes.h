//===- CompileTimes.h - Compilations with their totals ----------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_COMPILETIMES_H
#define JITSCOPE_ANALYSIS_COMPILETIMES_H

#include "profile/Profile.h"

namespace jitscope {

uint64_t getSelfNs(const Compilation &C);

struct CompileTime {
  const Compilation *Event = nullptr;
  std::optional<size_t> Parent;
  /// The event's own, unless it is the JIT's glue around a user's function.
  size_t Function = 0;
  Message Part;
  /// Since the start of the first process.
  uint64_t StartNs = 0;
  uint64_t SelfNs = 0;
  /// With the compilations inside it.
  uint64_t TotalNs = 0;
};

/// Those of all threads. Parents come before their children.
std::vector<CompileTime> computeCompileTimes(const Profile &P);

} // namespace jitscope

#endif
