//===- ThreadClock.cpp - A faster way to read the monotonic clock ---------===//

#include "runtime/os/ThreadClock.h"
#include "runtime/os/Clock.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>
#endif

namespace jitscope::runtime {

#ifdef __x86_64__
static bool hasInvariantCounter() {
  constexpr unsigned PowerManagementLeaf = 0x80000007;
  constexpr unsigned Invariant = 1 << 8;
  unsigned Unused = 0;
  unsigned Features = 0;
  return __get_cpuid(PowerManagementLeaf, &Unused, &Unused, &Unused,
                     &Features) &&
         (Features & Invariant);
}

/// Linux stops offering the counter once it has seen two cores disagree.
static bool isOfferedByKernel() {
  int File =
      open("/sys/devices/system/clocksource/clocksource0/available_clocksource",
           O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return false;
  char Sources[256] = " ";
  ssize_t Size = read(File, Sources + 1, sizeof(Sources) - 2);
  close(File);
  return Size > 0 && strstr(Sources, " tsc ");
}

static bool detectSteadyTicks() {
  return hasInvariantCounter() && isOfferedByKernel();
}
#elif defined(__aarch64__)
/// The architecture requires it.
static bool detectSteadyTicks() { return true; }
#else
static bool detectSteadyTicks() { return false; }
#endif

bool HardwareClocks::hasSteadyTicks() {
  static const bool Steady = detectSteadyTicks();
  return Steady;
}

uint64_t HardwareClocks::readNs() { return now(); }

} // namespace jitscope::runtime
