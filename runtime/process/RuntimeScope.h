//===- RuntimeScope.h - Entering the runtime unnoticed ----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_RUNTIMESCOPE_H
#define JITSCOPE_RUNTIME_RUNTIMESCOPE_H

#include "runtime/process/Thread.h"

#include <atomic>
#include <cerrno>
#include <utility>

namespace jitscope::runtime {

/// Keeps the program's errno, and turns away the probes of any code that runs
/// on this thread meanwhile, which would find the tree half changed.
class RuntimeScope {
public:
  RuntimeScope()
      : SavedErrno(errno), Nested(std::exchange(Locals.Unavailable, true)) {
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ~RuntimeScope() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    Locals.Unavailable = Nested;
    errno = SavedErrno;
  }
  RuntimeScope(const RuntimeScope &) = delete;
  RuntimeScope &operator=(const RuntimeScope &) = delete;

  /// If so, the thread's own records are out of bounds.
  bool isNested() const { return Nested; }

private:
  int SavedErrno;
  bool Nested;
};

} // namespace jitscope::runtime

#endif
