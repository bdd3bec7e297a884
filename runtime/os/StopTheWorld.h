//===- StopTheWorld.h - Halting a program that is about to end --*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_STOPTHEWORLD_H
#define JITSCOPE_RUNTIME_STOPTHEWORLD_H

namespace jitscope::runtime {

/// A crash or _exit ends every thread at once, whereas saving a profile takes
/// time. This halts the program's other threads for good, so that none prints,
/// writes, or exits with a status of its own. It switches to the emergency
/// heap.
///
/// If the process has not ended in 15 seconds, one of them calls \p EndNow with
/// \p How. If another thread has called this first, the caller is halted
/// instead. A signal handler may call this.
void haltOtherThreads(void (*EndNow)(int), int How);

/// Between these two, the calling thread has work to finish before any profile
/// can be saved, so it is halted only at the second.
void postponeHalt();
void allowHalt();
bool isHaltPostponed();

} // namespace jitscope::runtime

#endif
