//===- Calls.h - Which call each run of kernels belongs to ------*- C++ -*-===//

#ifndef JITSCOPE_XLA_CALLS_H
#define JITSCOPE_XLA_CALLS_H

#include "runtime/importers/xla/Trace.h"

#include <optional>
#include <string>

namespace jitscope::runtime::xla {

/// A call of a jitted function, on the thread that made it.
struct Call {
  const Line *Caller = nullptr;
  const Event *Whole = nullptr;
  std::string_view Name;
  /// Where it hands its program to XLA, which may run it there and then.
  const Event *Launch = nullptr;
  /// The latest of our events that said where the thread was, if any.
  const Event *Position = nullptr;
  /// When the next one came.
  uint64_t PositionEndNs = UINT64_MAX;
  /// The phase that compiled its program, if it had to.
  const Event *Compiled = nullptr;
  uint64_t CompilingNs = 0;
};

/// One execution of a program. It has a call, or kernels, or both.
struct Run {
  std::optional<Call> Cause;
  /// Other calls of that name were waiting too, so it is the first by order.
  bool IsGuessed = false;
  /// And they came from another thread or region.
  bool IsPlaceGuessed = false;
  /// In order of their starts.
  std::vector<const Event *> Kernels;
  uint64_t StartNs = 0;
  uint64_t EndNs = 0;
};

/// XLA's module names keep only these characters of a function's name.
std::string keepAlphanumerics(std::string_view Name);

/// Returns them in order of their starts. Kernels that went on after their
/// events are made longer in \p Events.
std::vector<Run> findRuns(Trace &Events);

} // namespace jitscope::runtime::xla

#endif
