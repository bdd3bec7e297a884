//===- CodeSampler.h - What times brief calls -------------------*- C++ -*-===//
//
// The sampler reads a thread's current node from another core. It sees a store
// only once that has left the processor, so in a call of a few nanoseconds it
// mostly sees the caller. And a tallied call makes no store at all. The
// thread's program counter tells the truth in both cases, given the code's line
// tables.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_CODESAMPLER_H
#define JITSCOPE_RUNTIME_CODESAMPLER_H

#include "jitscope/probes.h"

namespace jitscope::runtime {

struct Thread;

/// Callers hold the process's mutex.
class CodeSampler {
public:
  /// Whether the tables of the code at \p Address show where \p Function is.
  virtual bool canSee(const jitscope_function &Function,
                      const void *Address) = 0;
  /// Samples the calling thread from now on, or returns false.
  virtual bool watch(Thread &Self) = 0;

protected:
  ~CodeSampler() = default;
};

} // namespace jitscope::runtime

#endif
