//===- FatalSignals.h - Saving when a signal ends the program ---*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_FATALSIGNALS_H
#define JITSCOPE_RUNTIME_FATALSIGNALS_H

#include "runtime/os/Console.h"

namespace jitscope::runtime {

/// Takes the signals that would end the process, and have no handler. Each then
/// saves the kept recording, and ends the process as it would have. With
/// \p AlsoHandledCrashes, the handlers of crashes run after ours.
void catchFatalSignals(bool AlsoHandledCrashes = false);

/// Tells the user of such a profile, unless \p Shown is null. Both must last.
void announceFatalSignals(const Console *Shown, const char *Path);

/// Between these, the calling thread has paused the keeper, so it cannot wait
/// for it. A signal mask would pass to the processes that the program starts.
void deferFatalSignals();
void deliverFatalSignals();

/// Notes where each Ctrl-C finds its thread, before the program's handler runs.
void watchInterrupts();

/// A handler needs a stack of its own when the thread's has overflowed.
void addSignalStack();
void removeSignalStack();

} // namespace jitscope::runtime

#endif
