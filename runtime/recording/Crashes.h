//===- Crashes.h - Saving when a signal ends the program --------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_CRASHES_H
#define JITSCOPE_RUNTIME_CRASHES_H

#include "runtime/os/Console.h"

namespace jitscope::runtime {

/// From now on, a signal that ends the process saves the kept recording first.
/// Call it again when the program has put a signal's default back. With
/// \p AlsoHandledCrashes, it does so even for crashes that have a handler.
void saveOnFatalSignals(bool AlsoHandledCrashes = false);

/// Tells the user of such a profile, unless \p Shown is null. Both must last.
void announceFatalSignals(const Console *Shown, const char *Path);

/// Python raises KeyboardInterrupt only once the open calls have returned. This
/// notes which they were, each time that Ctrl-C is pressed.
void noteInterruptedCalls();

} // namespace jitscope::runtime

#endif
