//===- FatalSignals.cpp - The signals that end a program -----------------===//

#include "runtime/os/FatalSignals.h"
#include "runtime/os/StopTheWorld.h"

#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace jitscope::runtime {

namespace {
struct FatalSignal {
  /// Empty for a signal that does not end a process, or cannot be caught.
  char Name[16] = "";
  struct sigaction Earlier = {};
};

struct DeferredSignal {
  /// A child inherits this, and not the signal.
  pid_t Owner;
  int Number;
};
} // namespace

/// By number.
static FatalSignal FatalSignals[NSIG];
static constinit std::atomic<void (*)(int)> BeforeDying = nullptr;

static DeferredSignal Deferred;

void deferFatalSignals() { postponeHalt(); }

void deliverFatalSignals() {
  allowHalt();
  if (auto [Owner, Number] = std::exchange(Deferred, {}); Owner == getpid())
    raise(Number);
}

static bool isCrash(int Number) {
  return Number == SIGSEGV || Number == SIGBUS || Number == SIGILL ||
         Number == SIGFPE || Number == SIGABRT;
}

/// Delivers it at once, ahead of any signal that has come in the meantime.
static void raiseAgain(int Number) {
  sigset_t Only;
  sigemptyset(&Only);
  sigaddset(&Only, Number);
  raise(Number);
  pthread_sigmask(SIG_UNBLOCK, &Only, nullptr);
}

static void dieBy(int Number) {
  signal(Number, SIG_DFL);
  raiseAgain(Number);
}

static void saveAndDie(int Number, siginfo_t *Details, void *) {
  const FatalSignal &Caught = FatalSignals[Number];
  struct sigaction Installed;
  sigaction(Number, nullptr, &Installed);
  // A later handler calls the one before it, as it would not the default.
  if (!isCrash(Number) && Installed.sa_sigaction != saveAndDie)
    return;
  if (!isCrash(Number) && isHaltPostponed()) {
    Deferred = {getpid(), Number};
    return;
  }

  int SavedErrno = errno;
  if (!isHaltPostponed()) {
    haltOtherThreads(dieBy, Number);
    BeforeDying.load()(Number);
  }
  sigaction(Number, &Caught.Earlier, nullptr);
  // A fault comes again by itself, with its details.
  if (!isCrash(Number) || !Details || Details->si_code <= 0)
    raiseAgain(Number);
  errno = SavedErrno;
}

/// Names the signals whose default is to end the process, as signal(7) has it.
static void nameFatalSignals() {
#define NAMED(Signal) std::pair(Signal, #Signal)
  constexpr std::pair<int, std::string_view> Standard[] = {
      NAMED(SIGABRT), NAMED(SIGALRM),   NAMED(SIGBUS),  NAMED(SIGFPE),
      NAMED(SIGHUP),  NAMED(SIGILL),    NAMED(SIGINT),  NAMED(SIGIO),
      NAMED(SIGPIPE), NAMED(SIGPROF),   NAMED(SIGPWR),  NAMED(SIGQUIT),
      NAMED(SIGSEGV), NAMED(SIGSTKFLT), NAMED(SIGSYS),  NAMED(SIGTERM),
      NAMED(SIGTRAP), NAMED(SIGUSR1),   NAMED(SIGUSR2), NAMED(SIGVTALRM),
      NAMED(SIGXCPU), NAMED(SIGXFSZ)};
#undef NAMED
  for (auto [Number, Name] : Standard)
    Name.copy(FatalSignals[Number].Name, Name.size());
  for (int Number = SIGRTMIN; Number <= SIGRTMAX; ++Number) {
    auto &Name = FatalSignals[Number].Name;
    std::to_chars(stpcpy(Name, "SIGRTMIN+"), std::end(Name), Number - SIGRTMIN);
  }
}

const char *getSignalName(int Number) { return FatalSignals[Number].Name; }

void catchFatalSignals(void (*Save)(int Number), bool AlsoHandledCrashes) {
  if (!BeforeDying.exchange(Save))
    nameFatalSignals();
  struct sigaction Ours = {};
  Ours.sa_sigaction = saveAndDie;
  Ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigfillset(&Ours.sa_mask);
  // Linux ignores a signal to a container's first process, unless that has a
  // handler for it, or has crashed.
  bool OnlyCrashesEndIt = getpid() == 1;
  for (int Number = 1; Number < NSIG; ++Number) {
    struct sigaction Now;
    if (!*FatalSignals[Number].Name || (OnlyCrashesEndIt && !isCrash(Number)) ||
        sigaction(Number, nullptr, &Now) != 0)
      continue;
    if (Now.sa_handler == SIG_DFL || (AlsoHandledCrashes && isCrash(Number) &&
                                      Now.sa_sigaction != saveAndDie))
      sigaction(Number, &Ours, &FatalSignals[Number].Earlier);
  }
}

static void (*InterruptHandler)(int);
static void (*BeforeInterrupt)();

static void noteInterrupt(int Number) {
  BeforeInterrupt();
  InterruptHandler(Number);
}

void watchInterrupts(void (*Note)()) {
  BeforeInterrupt = Note;
  struct sigaction Action;
  sigaction(SIGINT, nullptr, &Action);
  if ((Action.sa_flags & SA_SIGINFO) || Action.sa_handler == SIG_DFL ||
      Action.sa_handler == SIG_IGN || Action.sa_handler == noteInterrupt)
    return;
  InterruptHandler = std::exchange(Action.sa_handler, noteInterrupt);
  sigaction(SIGINT, &Action, nullptr);
}

static constexpr size_t SignalStackBytes = size_t(256) * 1024;

void SignalStack::install() {
  stack_t Stack;
  if (sigaltstack(nullptr, &Stack) != 0 || !(Stack.ss_flags & SS_DISABLE))
    return;
  void *Mapped = mmap(nullptr, SignalStackBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (Mapped == MAP_FAILED)
    return;
  Memory = Mapped;
  Stack = {.ss_sp = Memory, .ss_size = SignalStackBytes};
  sigaltstack(&Stack, nullptr);
}

void SignalStack::remove() {
  void *Ours = std::exchange(Memory, nullptr);
  stack_t Stack;
  if (!Ours || sigaltstack(nullptr, &Stack) != 0)
    return;
  Stack.ss_flags = SS_DISABLE;
  if (Stack.ss_sp != Ours || sigaltstack(&Stack, nullptr) == 0)
    munmap(Ours, SignalStackBytes);
}

} // namespace jitscope::runtime
