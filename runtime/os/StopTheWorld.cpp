//===- StopTheWorld.cpp - Halting a program that is about to end ----------===//

#include "runtime/os/StopTheWorld.h"
#include "runtime/os/Clock.h"
#include "runtime/os/EmergencyHeap.h"
#include "runtime/os/Folder.h"
#include "runtime/os/System.h"

#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>
#include <unistd.h>

namespace jitscope::runtime {

/// Saving may be stuck, on a pipe that nobody reads for example.
static constexpr uint64_t LongestHaltNs = 15'000'000'000;

/// By default it is ignored, so few programs bother to block it.
static constexpr int HaltSignal = SIGURG;

static constinit std::atomic<pid_t> EndingThread = 0;
static constinit std::atomic<uint64_t> GiveUpNs = UINT64_MAX;
static void (*GiveUp)(int);
static int GiveUpHow;

static constinit thread_local bool IsPostponed
    __attribute__((tls_model("initial-exec"))) = false;

/// A forked child inherits EndingThread, but not the thread.
static bool isAnotherThreadEnding() {
  pid_t Ending = EndingThread;
  return Ending && Ending != getThreadId() && signalThread(Ending, 0);
}

static void halt(int) {
  int SavedErrno = errno;
  constexpr timespec Moment = {.tv_nsec = 100'000'000};
  while (!IsPostponed && isAnotherThreadEnding()) {
    if (now() >= GiveUpNs)
      GiveUp(GiveUpHow);
    nanosleep(&Moment, nullptr);
  }
  errno = SavedErrno;
}

void haltOtherThreads(void (*EndNow)(int), int How) {
  // Each failure means that another thread has just got here too.
  pid_t Earlier = 0;
  while (!EndingThread.compare_exchange_strong(Earlier, getThreadId()))
    halt(HaltSignal);
  switchToEmergencyHeap();
  GiveUp = EndNow;
  GiveUpHow = How;
  GiveUpNs = now() + LongestHaltNs;

  struct sigaction Action = {};
  Action.sa_handler = halt;
  Action.sa_flags = SA_ONSTACK | SA_RESTART;
  sigfillset(&Action.sa_mask);
  sigaction(HaltSignal, &Action, nullptr);
  // Our own threads block all signals, and so go on.
  forEachName("/proc/self/task", [](const char *Name) {
    pid_t Id = 0;
    std::from_chars(Name, Name + strlen(Name), Id);
    if (Id != getThreadId())
      signalThread(Id, HaltSignal);
  });
}

void postponeHalt() { IsPostponed = true; }

void allowHalt() {
  IsPostponed = false;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  halt(HaltSignal);
}

bool isHaltPostponed() { return IsPostponed; }

} // namespace jitscope::runtime
