//===- CpuTimer.h - Samples of one thread's program counter -----*- C++ -*-===//
//
// A timer on the thread's own CPU clock sends it a signal at each scheduler
// tick. Linux raises that on the way back to user mode, so it interrupts no
// system call. The handler only copies addresses: an unwinder would take locks,
// and could crash in assembly that has no unwind tables.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_CPUTIMER_H
#define JITSCOPE_RUNTIME_CPUTIMER_H

#include "jitscope/probes.h"

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>
#include <optional>
#include <pthread.h>

namespace jitscope::runtime {

struct CpuSample {
  const jitscope_node *Current = nullptr;
  const jitscope_node *Owner = nullptr;
  uint64_t WeightNs = 0;
  /// The program counter, and then what may be return addresses.
  std::array<uintptr_t, 24> Addresses{};
  size_t Count = 0;
};

/// Apart from the handler, callers hold the process's mutex.
class CpuTimer {
public:
  /// Runs in a signal handler, on the timer's thread. \p Sender may have been
  /// deleted since it sent the signal.
  using Handler = void (*)(const CpuTimer *Sender, const void *Context);

  /// Returns a signal that has our handler, or 0 if the program uses them all.
  /// The program may take it over at any time, so ask again now and then.
  static int claimSignal(Handler Ticked);

  /// False where the signal could make a system call fail with EINTR.
  static bool sparesSystemCalls();

  CpuTimer(pthread_t Handle, pid_t SystemId);
  CpuTimer(const CpuTimer &) = delete;
  CpuTimer &operator=(const CpuTimer &) = delete;

  /// Returns false if it cannot. Does nothing if it is sending that already.
  bool start(int Signal);
  void stop();

  /// For the handler. With a null \p Current, the tick makes no sample. Words
  /// on the stack are kept if \p MayBeCode accepts them.
  void add(const void *Context, const jitscope_node *Current,
           const jitscope_node *Owner, bool (*MayBeCode)(uintptr_t));
  std::optional<CpuSample> take();

private:
  struct Moment {
    uint64_t WallNs = 0;
    uint64_t CpuNs = 0;
    int64_t Sleeps = 0;
  };

  uint64_t weighSample();

  pthread_t Handle;
  pid_t SystemId;
  uintptr_t StackLow = 0;
  uintptr_t StackHigh = 0;
  timer_t Timer{};
  int Sending = 0;

  Moment Previous;
  std::atomic<bool> IsFirst = true;
  std::array<CpuSample, 16> Ring;
  std::atomic<size_t> Added = 0;
  std::atomic<size_t> Taken = 0;
};

} // namespace jitscope::runtime

#endif
