//===- OverheadTest.cpp ---------------------------------------------------===//

#include "ScriptedThread.h"

#include "analysis/tree/Overhead.h"
#include "findings/Rules.h"
#include "report/Report.h"

using namespace jitscope;
using namespace jitscope::test;

static constexpr uint64_t Timed = runtime::CallTree::WindowCalls;
static constexpr uint64_t Counted = 1'000'000;

static Profile callOften(const std::string &Name, uint64_t EachNs) {
  ScriptedThread T;
  uint32_t Callee = T.declare(Name);
  T.enter("main");
  for (uint64_t I = 0; I < Timed + Counted; ++I)
    T.call(Callee, EachNs);
  T.exit();
  Profile P = T.toProfile();
  P.Processes.front().Costs = {.CalledPs = 1500, .TimedPs = 40'000};
  return P;
}

static std::string render(const Profile &P, const std::string &View) {
  std::ostringstream Out;
  EXPECT_TRUE(writeReport(Out, Out, P, {.View = View}).ok());
  return Out.str();
}

TEST(Overhead, IsEachKindOfCallAtItsOwnCost) {
  Profile P = callOften("leaf", 100);
  EXPECT_EQ(getTotals(P).at("leaf").OverheadNs,
            (Timed * 40) + (Counted * 3 / 2));
  EXPECT_EQ(getTotals(P).at("main").OverheadNs, 40);
  EXPECT_TRUE(
      render(P, "summary")
          .ends_with(
              "Estimated overhead: 1.54 ms in probes (1.5% of jitted time)\n"));
}

TEST(Overhead, IsLowerForAFunctionThatCallsItself) {
  ScriptedThread T;
  T.enter("descend");
  for (uint64_t I = 0; I < Timed + Counted; ++I)
    T.call("descend", 1);
  T.exit();
  Profile P = T.toProfile();
  ProbeCosts &Costs = P.Processes.front().Costs = {.RecursivePs = 5000};
  EXPECT_NEAR(getTotals(P).at("descend").OverheadNs, 5 * Counted, 5 * Timed);
  Costs.SelfRecursivePs = 1000;
  EXPECT_NEAR(getTotals(P).at("descend").OverheadNs, Counted, Timed);
}

TEST(Overhead, IsUnknownWithoutCalibration) {
  Profile P = callOften("leaf", 100);
  P.Processes.front().Costs = {};
  EXPECT_FALSE(estimateOverhead(P, buildForest(P)));
}

TEST(Overhead, IsAFindingAboveATenthOfSelfTime) {
  EXPECT_EQ(render(callOften("leaf", 16), "findings"), "Nothing stands out.\n");
  EXPECT_TRUE(render(callOften("operator*[]'", 15), "findings")
                  .ends_with("exclude='operator\\*\\[]'\\'''\n"));
}

/// \p Samples of a millisecond each land in a counted function.
static Profile sampleTimes(uint64_t Samples) {
  ScriptedThread T;
  T.enter("main");
  for (uint64_t I = 0; I < Timed; ++I)
    T.call("leaf", 0);
  for (uint64_t I = 0; I < Samples; ++I)
    T.call("leaf", 1'000'000);
  for (int I = 0; I < 1000; ++I)
    T.spend(1'000'000);
  T.exit();
  return T.toProfile();
}

TEST(Samples, AnEstimateFromFewSaysSo) {
  EXPECT_EQ(render(sampleTimes(10), "tree"),
            "      total       self  self %  calls  function\n"
            "     1.01 s    ~1.00 s   99.0%      1  main\n"
            "  ~~10.0 ms  ~~10.0 ms    1.0%  1,034    leaf\n"
            "~ marks an estimated time, ~~ one from few samples. Call counts "
            "are exact.\n");
  EXPECT_EQ(render(sampleTimes(40), "tree").find("~~"), std::string::npos);
}

TEST(Samples, FewDoNotMatterWhereMostTimeWasMeasured) {
  ScriptedThread T;
  T.call("leaf", 1'000'000'000);
  for (uint64_t I = 0; I < 3 * Timed; ++I)
    T.call("leaf", 0);
  FunctionTotal Leaf = getTotals(T.toProfile()).at("leaf");
  EXPECT_TRUE(Leaf.OfTotal->isEstimate());
  EXPECT_FALSE(Leaf.OfTotal->hasFewSamples(Leaf.TotalNs));
}
