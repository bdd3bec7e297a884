//===- OwnStack.h - The calling thread's Python stack -----------*- C++ -*-===//
//
// CallSites.h defines the terms.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_OWNSTACK_H
#define JITSCOPE_RUNTIME_OWNSTACK_H

#include "runtime/process/Thread.h"

namespace jitscope::runtime {

class StackSource {
public:
  /// Quick, and differs between stacks. 0 if there is none, or it is too deep.
  virtual uint64_t hashOwnStack() const = 0;
  /// Slow. The process's mutex is held. May give NoFrame.
  virtual uint32_t findOwnFrame() = 0;

protected:
  StackSource() = default;
  ~StackSource() = default;
};

/// Null while Python is not being sampled.
extern constinit std::atomic<StackSource *> ActiveStackSource;

//===-- With the process's mutex ------------------------------------------===//

/// Once this returns, no thread is using the source before, so the interpreter
/// may free its stacks.
void setStackSource(StackSource *Source);
uint32_t findOwnFrame();

//===-- Without it --------------------------------------------------------===//

/// As findOwnFrame, but quick for a stack that has been seen before.
uint32_t findCachedFrame(Thread &Self);

/// The node for a timed call of \p Plain from the current stack. That is
/// \p Plain itself if the stack is unknown, or past a limit.
Node &chooseSite(Thread &Self, Node &Plain, uint32_t Role);

} // namespace jitscope::runtime

#endif
