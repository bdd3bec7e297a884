//===- ThreadClock.h - A faster way to read the monotonic clock -*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_THREADCLOCK_H
#define JITSCOPE_RUNTIME_THREADCLOCK_H

#include <cstdint>

namespace jitscope::runtime {

/// The processor's own counter, and the system's clock.
struct HardwareClocks {
  /// Whether ticks come at one rate, and agree between cores.
  static bool hasSteadyTicks();
  static uint64_t readTicks();
  static uint64_t readNs();
};

inline uint64_t HardwareClocks::readTicks() {
  uint64_t Ticks = 0;
#if defined(__x86_64__)
  Ticks = __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  asm volatile("mrs %0, cntvct_el0" : "=r"(Ticks));
#endif
  return Ticks;
}

/// Tells the monotonic time from ticks, which cost less than half as much to
/// read. It goes by them for a millisecond at most, and then asks the system
/// again. So it cannot drift, and it learns their rate without a pause.
template <typename Clocks> class BasicThreadClock {
public:
  /// Costs what a clock does once it has learnt the rate, and tells no real
  /// time.
  static BasicThreadClock withAnyRate() {
    BasicThreadClock Clock;
    Clock.TrustedTicks = Clock.UsesTicks ? UINT64_MAX : 0;
    return Clock;
  }

  uint64_t now() {
    // This wraps round, and so fails, if the counter has gone backwards.
    if (uint64_t Ticks = TrustedTicks ? Clocks::readTicks() - AnchorTicks : 0;
        Ticks < TrustedTicks)
      return AnchorNs + ((Ticks * NsPerTick) >> FractionBits);
    return UsesTicks ? anchor() : Clocks::readNs();
  }

private:
  static constexpr uint64_t TrustedNs = 1'000'000;
  static constexpr unsigned FractionBits = 32;
  /// Longer than reading the clock takes, and shorter than an interrupt.
  static constexpr uint64_t MaxReadNs = 500;

  [[gnu::noinline]] uint64_t anchor();

  bool UsesTicks = Clocks::hasSteadyTicks();
  uint64_t AnchorTicks = 0;
  uint64_t AnchorNs = 0;
  /// A shorter interval would give a rougher rate.
  uint64_t NextAnchorNs = 0;
  /// In fixed point.
  uint64_t NsPerTick = 0;
  /// 0 until two intervals in a row have given the same rate.
  uint64_t TrustedTicks = 0;
};

template <typename Clocks> uint64_t BasicThreadClock<Clocks>::anchor() {
  TrustedTicks = 0;
  uint64_t Before = Clocks::readNs();
  if (Before < NextAnchorNs)
    return Before;
  NextAnchorNs = Before + (TrustedNs * 9 / 10);
  uint64_t Ticks = Clocks::readTicks();
  uint64_t After = Clocks::readNs();
  if (After - Before > MaxReadNs || Ticks == AnchorTicks)
    return After;

  uint64_t Ns = Before + ((After - Before) / 2);
  auto Rate =
      uint64_t((static_cast<__uint128_t>(Ns - AnchorNs) << FractionBits) /
               (Ticks - AnchorTicks));
  // A suspended or migrated machine gives one interval that makes no sense.
  if (uint64_t Slack = Rate / 1024;
      NsPerTick > Rate - Slack && NsPerTick < Rate + Slack)
    TrustedTicks = (TrustedNs << FractionBits) / Rate;
  NsPerTick = Rate;
  AnchorTicks = Ticks;
  AnchorNs = Ns;
  return After;
}

using ThreadClock = BasicThreadClock<HardwareClocks>;

} // namespace jitscope::runtime

#endif
