//===- SignalScopes.h - Keeping signals from a thread -----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_SIGNALSCOPES_H
#define JITSCOPE_RUNTIME_SIGNALSCOPES_H

#include <csignal>
#include <initializer_list>

namespace jitscope::runtime {

/// Signals wait, or go to another thread, for as long as this object lasts.
class BlockedSignals {
public:
  BlockedSignals() {
    sigset_t All;
    sigfillset(&All);
    pthread_sigmask(SIG_SETMASK, &All, &Previous);
  }
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &Previous, nullptr); }
  BlockedSignals(const BlockedSignals &) = delete;
  BlockedSignals &operator=(const BlockedSignals &) = delete;

private:
  sigset_t Previous{};
};

/// A write to a closed pipe raises SIGPIPE, and one past the limit on file size
/// raises SIGXFSZ. Either would end the program, or run its handler, for a
/// write that it never made. While this object lasts, such a write only fails.
class WithoutWriteSignals {
public:
  WithoutWriteSignals() {
    sigemptyset(&Ours);
    for (int Number : {SIGPIPE, SIGXFSZ})
      sigaddset(&Ours, Number);
    pthread_sigmask(SIG_BLOCK, &Ours, &Previous);
    // One that is pending already is the program's.
    sigset_t Pending;
    sigpending(&Pending);
    for (int Number : {SIGPIPE, SIGXFSZ})
      if (sigismember(&Pending, Number))
        sigdelset(&Ours, Number);
  }
  ~WithoutWriteSignals() {
    constexpr timespec NoWait = {};
    while (sigtimedwait(&Ours, nullptr, &NoWait) > 0) {
    }
    pthread_sigmask(SIG_SETMASK, &Previous, nullptr);
  }
  WithoutWriteSignals(const WithoutWriteSignals &) = delete;
  WithoutWriteSignals &operator=(const WithoutWriteSignals &) = delete;

private:
  sigset_t Ours{};
  sigset_t Previous{};
};

} // namespace jitscope::runtime

#endif
