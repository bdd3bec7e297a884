//===- ThreadClockTest.cpp ------------------------------------------------===//

#include "runtime/os/ThreadClock.h"
#include "runtime/os/Clock.h"

#include <gtest/gtest.h>

using namespace jitscope::runtime;

namespace {
/// A machine whose counter runs at 3 GHz.
struct Machine {
  bool IsSteady = true;
  uint64_t Ns = 5'000'000'000;
  int64_t TickOffset = 777'000'000'000;
  uint64_t ReadNs = 20;
  uint64_t SystemReads = 0;
  uint64_t TickReads = 0;
};

class ThreadClockTest : public testing::Test {
public:
  static inline Machine M;

  static bool hasSteadyTicks() { return M.IsSteady; }
  static uint64_t readTicks() {
    ++M.TickReads;
    return (3 * M.Ns) + M.TickOffset;
  }
  static uint64_t readNs() {
    ++M.SystemReads;
    return M.Ns += M.ReadNs;
  }

protected:
  using Clock = BasicThreadClock<ThreadClockTest>;
  static constexpr uint64_t Reads = 100'000;

  void SetUp() override { M = {}; }

  /// Reads once a microsecond.
  static void expectTrueTime(Clock &Tested) {
    for (uint64_t I = 0; I < Reads; ++I) {
      M.Ns += 1000;
      uint64_t Told = Tested.now();
      ASSERT_NEAR(double(Told), double(M.Ns), double(M.ReadNs));
    }
  }
};
} // namespace

TEST_F(ThreadClockTest, SeldomAsksTheSystem) {
  Clock Tested;
  expectTrueTime(Tested);
  EXPECT_LT(M.SystemReads, Reads / 30);
}

TEST_F(ThreadClockTest, NeverReadsAnUnsteadyCounter) {
  M.IsSteady = false;
  Clock Tested;
  expectTrueTime(Tested);
  EXPECT_EQ(M.TickReads, 0);
}

TEST_F(ThreadClockTest, SurvivesJumpsOfTheCounter) {
  Clock Tested;
  for (int64_t Jump : {0L, 9'000'000'000L, -500'000'000'000L, 4'000'000L}) {
    M.TickOffset += Jump;
    expectTrueTime(Tested);
  }
}

TEST_F(ThreadClockTest, DoesNotAskASlowSystemTwice) {
  M.ReadNs = 2000;
  Clock Tested;
  expectTrueTime(Tested);
  EXPECT_LT(M.SystemReads, Reads * 101 / 100);
}

TEST(ThreadClock, AgreesWithTheRealClock) {
  // Far more than the clock's error, and far less than a wrong rate's.
  constexpr uint64_t SlackNs = 5000;
  ThreadClock Tested;
  for (uint64_t EndNs = now() + 20'000'000, Before = 0; Before < EndNs;) {
    Before = now();
    uint64_t Told = Tested.now();
    ASSERT_GE(Told + SlackNs, Before);
    ASSERT_LE(Told, now() + SlackNs);
  }
}
