//===- CpuTimer.cpp - Samples of one thread's program counter -------------===//

#include "runtime/os/CpuTimer.h"
#include "runtime/os/Clock.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <ucontext.h>
#include <utility>

namespace jitscope::runtime {

static CpuTimer::Handler OnTick;

static void onSignal(int, siginfo_t *Info, void *Context) {
  int SavedErrno = errno;
  if (Info->si_code == SI_TIMER)
    OnTick(static_cast<const CpuTimer *>(Info->si_value.sival_ptr), Context);
  errno = SavedErrno;
}

static bool tryToClaim(int Signal) {
  struct sigaction Action{};
  if (sigaction(Signal, nullptr, &Action) != 0)
    return false;
  if (Action.sa_handler != SIG_DFL)
    return Action.sa_sigaction == onSignal;
  Action.sa_sigaction = onSignal;
  Action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  // Another handler might jump out of ours.
  sigfillset(&Action.sa_mask);
  return sigaction(Signal, &Action, nullptr) == 0;
}

int CpuTimer::claimSignal(Handler Ticked) {
  if (!OnTick)
    OnTick = Ticked;
  // A stray one of these is ignored, where most signals would end the program.
  for (int Signal : {SIGURG, SIGWINCH})
    if (tryToClaim(Signal))
      return Signal;
  return 0;
}

bool CpuTimer::sparesSystemCalls() {
  // The releases that brought POSIX_CPU_TIMERS_TASK_WORK to each processor.
#ifdef __x86_64__
  constexpr std::pair Earliest(5, 9);
#else
  constexpr std::pair Earliest(5, 16);
#endif
  utsname System{};
  uname(&System);
  char *Dot = nullptr;
  auto Major = int(std::strtol(System.release, &Dot, 10));
  return std::pair(Major, int(std::strtol(Dot + 1, nullptr, 10))) >= Earliest;
}

CpuTimer::CpuTimer(pthread_t Handle, pid_t SystemId)
    : Handle(Handle), SystemId(SystemId) {
  pthread_attr_t Attributes;
  if (pthread_getattr_np(Handle, &Attributes) != 0)
    return;
  void *Low = nullptr;
  size_t Size = 0;
  pthread_attr_getstack(&Attributes, &Low, &Size);
  pthread_attr_destroy(&Attributes);
  StackLow = reinterpret_cast<uintptr_t>(Low);
  StackHigh = StackLow + Size;
}

bool CpuTimer::start(int Signal) {
  if (Signal != 0 && Signal == Sending)
    return true;
  stop();
  sigevent Event{};
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event.sigev_signo = Signal;
  Event.sigev_value.sival_ptr = this;
  Event._sigev_un._tid = SystemId;
  clockid_t Clock = 0;
  if (Signal == 0 || pthread_getcpuclockid(Handle, &Clock) != 0 ||
      timer_create(Clock, &Event, &Timer) != 0)
    return false;
  Sending = Signal;
  IsFirst = true;
  // Shorter than any tick.
  constexpr timespec Period = {.tv_nsec = 250'000};
  itimerspec Schedule{.it_interval = Period, .it_value = Period};
  return timer_settime(Timer, 0, &Schedule, nullptr) == 0;
}

void CpuTimer::stop() {
  if (std::exchange(Sending, 0))
    timer_delete(Timer);
}

namespace {
struct Registers {
  uintptr_t Counter = 0;
  uintptr_t Stack = 0;
  /// Where a leaf function keeps its return address, if not on the stack.
  uintptr_t Link = 0;
};
} // namespace

#if defined(__x86_64__)
static Registers readRegisters(const mcontext_t &Saved) {
  return {uintptr_t(Saved.gregs[REG_RIP]), uintptr_t(Saved.gregs[REG_RSP])};
}
#elif defined(__aarch64__)
static Registers readRegisters(const mcontext_t &Saved) {
  return {Saved.pc, Saved.sp, Saved.regs[30]};
}
#else
static Registers readRegisters(const mcontext_t &) { return {}; }
#endif

static uint64_t getTickNs() {
  timespec Tick{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &Tick);
  return Tick.tv_nsec;
}

/// Waiting for a core slows down whatever was running, so it counts. Sleeping
/// happens somewhere else, so an interval with a sleep counts its CPU time.
uint64_t CpuTimer::weighSample() {
  rusage Usage{};
  getrusage(RUSAGE_THREAD, &Usage);
  Moment Now{now(), now(CLOCK_THREAD_CPUTIME_ID), Usage.ru_nvcsw};
  Moment Before = std::exchange(Previous, Now);
  if (IsFirst.exchange(false))
    return getTickNs();
  return Now.Sleeps == Before.Sleeps ? Now.WallNs - Before.WallNs
                                     : Now.CpuNs - Before.CpuNs;
}

// It reads other functions' frames, padding and all.
__attribute__((no_sanitize("address", "thread"))) void
CpuTimer::add(const void *Context, const jitscope_node *Current,
              const jitscope_node *Owner, bool (*MayBeCode)(uintptr_t)) {
  uint64_t WeightNs = weighSample();
  if (!Current || Added - Taken == Ring.size())
    return;

  Registers Saved =
      readRegisters(static_cast<const ucontext_t *>(Context)->uc_mcontext);
  CpuSample &Sample = Ring[Added % Ring.size()];
  Sample = {Current, Owner, WeightNs, {Saved.Counter}, 1};
  if (MayBeCode(Saved.Link))
    Sample.Addresses[Sample.Count++] = Saved.Link;
  // A fibre's stack, or a signal's, has bounds that we do not know.
  if (Saved.Stack >= StackLow && Saved.Stack < StackHigh) {
    constexpr uintptr_t MaxBytes = 128 << 10;
    const auto *Word = std::bit_cast<const uintptr_t *>(Saved.Stack);
    const uintptr_t *End =
        Word + (std::min(StackHigh - Saved.Stack, MaxBytes) / sizeof(*Word));
    for (; Word < End && Sample.Count < Sample.Addresses.size(); ++Word)
      if (MayBeCode(*Word))
        Sample.Addresses[Sample.Count++] = *Word;
  }
  ++Added;
}

std::optional<CpuSample> CpuTimer::take() {
  if (Taken == Added)
    return std::nullopt;
  CpuSample Oldest = Ring[Taken % Ring.size()];
  ++Taken;
  return Oldest;
}

} // namespace jitscope::runtime
