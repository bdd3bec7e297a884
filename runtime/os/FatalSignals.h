//===- FatalSignals.h - The signals that end a program ----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_FATALSIGNALS_H
#define JITSCOPE_RUNTIME_FATALSIGNALS_H

namespace jitscope::runtime {

/// Takes the signals that would end the process, and have no handler. Each then
/// halts the other threads, calls \p Save, and ends the process as it would
/// have. With \p AlsoHandledCrashes, the handlers of crashes run after ours.
void catchFatalSignals(void (*Save)(int Number), bool AlsoHandledCrashes);

/// As in "SIGTERM", for a signal that has been caught.
const char *getSignalName(int Number);

/// For a thread that cannot save just now, as it is forking. Between these two,
/// a fatal signal that reaches it waits. Blocking the signals would not do,
/// since the programs that the child starts would inherit that.
void deferFatalSignals();
void deliverFatalSignals();

/// Calls \p Note at each Ctrl-C, before the program's own handler.
void watchInterrupts(void (*Note)());

/// A handler needs a stack of its own when the thread's has overflowed. Only
/// the thread itself may call these.
class SignalStack {
public:
  /// Does nothing if the thread has one already.
  void install();
  void remove();

private:
  void *Memory = nullptr;
};

} // namespace jitscope::runtime

#endif
