//===- TotalsTest.cpp -----------------------------------------------------===//

#include "ScriptedThread.h"

using namespace jitscope;
using namespace jitscope::test;

TEST(Totals, WrapperFoldsIntoItsFunction) {
  ScriptedThread T;
  T.enter(T.declare("f", "", JITSCOPE_ROLE_ENTRY));
  T.spend(5);
  T.enter("f");
  T.call("f", 7);
  T.exit();
  T.exit();

  auto Tree = getTree(T.toProfile());
  EXPECT_EQ(Tree.size(), 1U);
  EXPECT_EQ(Tree["f"].Calls, 2U);
  EXPECT_EQ(Tree["f"].SelfNs, 12U);
}

TEST(Totals, SkippedCallsAreKnownOnlyIfAllPassAWrapper) {
  ScriptedThread T;
  T.declare("wrapped", "", JITSCOPE_ROLE_BODY, "small");
  T.declare("shared", "", JITSCOPE_ROLE_BODY, "small", true);
  T.declare("looped", "", JITSCOPE_ROLE_BODY, "small");
  T.declare("idle", "", JITSCOPE_ROLE_BODY, "small");
  T.call(T.declare("wrapped", "", JITSCOPE_ROLE_ENTRY), 1);
  T.call(T.declare("shared", "", JITSCOPE_ROLE_ENTRY), 1);
  T.call(T.declare("looped", "", JITSCOPE_ROLE_LOOP), 1);

  auto Totals = getTotals(T.toProfile());
  EXPECT_TRUE(Totals["wrapped"].CallsAreComplete);
  EXPECT_EQ(Totals["wrapped"].Calls, 1U);
  EXPECT_FALSE(Totals["shared"].CallsAreComplete);
  EXPECT_FALSE(Totals["looped"].CallsAreComplete);
  EXPECT_FALSE(Totals["idle"].CallsAreComplete);
}

TEST(Totals, OneSkippedSignatureMakesTheFunctionsCallsUnknown) {
  ScriptedThread T;
  T.declare("f", "(int)", JITSCOPE_ROLE_BODY, "small", true);
  T.call(T.declare("f", "(array)"), 1);

  Profile P = T.toProfile();
  EXPECT_FALSE(getTotals(P)["f"].CallsAreComplete);
  EXPECT_TRUE(getTotals(P, Grouping::BySignature)["f(array)"].CallsAreComplete);
}

TEST(Totals, RecursionAcrossSignaturesCountsTimeOnce) {
  ScriptedThread T;
  T.enter(T.declare("f", "(int)"));
  T.call(T.declare("f", "(float)"), 9);
  T.exit();

  FunctionTotal Total = getTotals(T.toProfile())["f"];
  EXPECT_EQ(Total.Calls, 2U);
  EXPECT_EQ(Total.TotalNs, 9U);
}

TEST(Totals, WorkersShareTheWallTimeOfTheirLauncher) {
  Profile P = parse(R"({"format":"jitscope","version":1}
{"type":"process","wall_ns":1000}
{"type":"function","id":0,"name":"f"}
{"type":"function","id":1,"name":"f","role":"launcher","line":9}
{"type":"function","id":2,"name":"work"}
{"type":"thread"}
{"type":"node","id":0,"serves":1,"exact_ns":40}
{"type":"node","id":1,"parent":0,"function":2,"calls":1,"timed_calls":1,"exact_ns":60}
{"type":"thread","main":true}
{"type":"node","id":0}
{"type":"node","id":1,"parent":0,"function":0,"calls":1,"timed_calls":1,"exact_ns":5}
{"type":"node","id":2,"parent":1,"function":1,"calls":1,"timed_calls":1,"exact_ns":10,"lent_ns":100,"launcher":1,"busiest_ns":100}
{"type":"node","id":3,"serves":1}
{"type":"node","id":4,"parent":3,"function":2,"calls":1,"timed_calls":1,"exact_ns":100}
{"type":"end"})");
  auto Tree = getTree(P);
  EXPECT_EQ(Tree.size(), 2U);
  EXPECT_EQ(Tree["f"].Calls, 1U);
  EXPECT_EQ(Tree["f"].TotalNs, 115U);
  EXPECT_EQ(Tree["f"].ThreadNs, 215U);
  EXPECT_EQ(Tree["f/work"].TotalNs, 80U);
  EXPECT_EQ(Tree["f/work"].ThreadNs, 160U);
  EXPECT_TRUE(Tree["f/work"].OfTotal->isEstimate());
}
