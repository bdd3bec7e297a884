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
