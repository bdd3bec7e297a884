//===- CompileLogTest.cpp -------------------------------------------------===//

#include "ScriptedThread.h"

#include "analysis/Warnings.h"
#include "analysis/tree/CompileTimes.h"
#include "analysis/tree/WallTime.h"

using namespace jitscope;
using namespace jitscope::test;

TEST(CompileLog, NestedTimeCountsOnce) {
  ScriptedThread T;
  runtime::CompileLog &Log = T.Recorded.Compilations;
  Log.begin(T.declare("outer"), "", "parse", T.Now);
  T.spend(1);
  Log.begin(T.declare("inner"), "", "parse", T.Now);
  T.spend(10);
  Log.end({.Cache = JITSCOPE_CACHE_HIT}, T.Now);
  Log.setPhase("emit", T.Now);
  T.spend(100);
  Log.setPhase("parse", T.Now);
  T.spend(1000);
  Log.end({}, T.Now);

  Profile P = T.toProfile();
  std::vector<CompileTime> Times = computeCompileTimes(P);
  ASSERT_EQ(Times.size(), 2U);
  EXPECT_EQ(Times[0].TotalNs, 1111U);
  EXPECT_EQ(Times[0].Event->PhaseNs, (Phases{{"parse", 1001}, {"emit", 100}}));
  EXPECT_EQ(Times[1].Parent, 0U);
  EXPECT_EQ(Times[1].Event->Cache, "hit");
  EXPECT_EQ(getTotals(P)["outer"].CompileNs, 1101U);
}

TEST(CompileLog, CompilingAndRunningNeverOverlap) {
  ScriptedThread T;
  runtime::CompileLog &Log = T.Recorded.Compilations;
  T.spend(1);
  T.enter("running");
  T.spend(10);
  Log.begin(T.declare("lazy"), "", "parse", T.Now);
  T.spend(100);
  T.call("macro", 1000);
  Log.end({}, T.Now);
  T.spend(10);
  T.exit();

  Profile P = T.toProfile();
  EXPECT_EQ(getTree(P)["running"].TotalNs, 20U);
  WallTime Time = Analysis(P).getWallTime();
  EXPECT_EQ(Time.Main.CompileNs, 100U);
  EXPECT_EQ(Time.Main.JittedNs, 1020U);
  EXPECT_EQ(Time.OtherNs, 1U);
}

TEST(CompileLog, OpenCompilationIsReported) {
  ScriptedThread T;
  T.Recorded.Compilations.begin(T.declare("slow"), "", "parse", T.Now);
  std::vector<std::string> Warnings = collectWarnings(T.toProfile());
  ASSERT_EQ(Warnings.size(), 1U);
  EXPECT_TRUE(Warnings[0].starts_with("compilations still running"));
}
