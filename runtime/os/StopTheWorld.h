//===- StopTheWorld.h - Halting a program that is about to end --*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_STOPTHEWORLD_H
#define JITSCOPE_RUNTIME_STOPTHEWORLD_H

namespace jitscope::runtime {

/// A crash or _exit ends every thread at once, whereas saving a profile takes
/// time. This halts the program's other threads meanwhile, so that none prints,
/// writes, or exits with a status of its own. The process must end soon after.
///
/// If another thread has called this first, the caller is halted instead. A
/// signal handler may call this.
void haltOtherThreads();

} // namespace jitscope::runtime

#endif
