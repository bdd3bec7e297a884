//===- UninterruptedMutex.h - A lock that holds signals back ----*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_UNINTERRUPTEDMUTEX_H
#define JITSCOPE_RUNTIME_UNINTERRUPTEDMUTEX_H

#include <csignal>
#include <mutex>

namespace jitscope::runtime {

/// A signal handler may call exit or siglongjmp, and so never let the holder
/// unlock. Signals therefore wait until it has.
class UninterruptedMutex {
public:
  void lock() {
    sigset_t All, Previous;
    sigfillset(&All);
    pthread_sigmask(SIG_SETMASK, &All, &Previous);
    Mutex.lock();
    HoldersMask = Previous;
  }

  void unlock() {
    sigset_t Previous = HoldersMask;
    Mutex.unlock();
    pthread_sigmask(SIG_SETMASK, &Previous, nullptr);
  }

  /// Whether the holder had blocked \p Signal itself.
  bool hadBlocked(int Signal) const {
    return sigismember(&HoldersMask, Signal) == 1;
  }

private:
  std::mutex Mutex;
  sigset_t HoldersMask{};
};

} // namespace jitscope::runtime

#endif
