//===- CallTreeTest.cpp ---------------------------------------------------===//

#include "ScriptedThread.h"

#include <random>
#include <set>

using namespace jitscope;
using namespace jitscope::test;

static constexpr uint64_t Window = runtime::CallTree::WindowCalls;

TEST(CallTree, KeepsEachPathApart) {
  ScriptedThread T;
  T.enter("a");
  T.spend(1);
  T.call("leaf", 10);
  T.enter("b");
  T.call("leaf", 100);
  T.exit();
  T.exit();
  T.spend(1000);

  auto Tree = getTree(T.toProfile());
  EXPECT_EQ(Tree.size(), 4U);
  EXPECT_EQ(Tree["a"].TotalNs, 111U);
  EXPECT_EQ(Tree["a"].SelfNs, 1U);
  EXPECT_EQ(Tree["a/leaf"].TotalNs, 10U);
  EXPECT_EQ(Tree["a/b/leaf"].TotalNs, 100U);
}

TEST(CallTree, SnapshotIncludesOpenCalls) {
  ScriptedThread T;
  T.enter("forever");
  T.spend(70);
  EXPECT_EQ(getTree(T.toProfile())["forever"].TotalNs, 70U);
}

TEST(CallTree, LaterRecordingHoldsOnlyLaterCalls) {
  ScriptedThread T;
  T.call("before", 5);
  T.enter("open");
  T.spend(100);
  runtime::ThreadSnapshot Start = T.snapshot();
  T.spend(20);
  T.call("after", 3);
  T.exit();

  auto Tree = getTree(T.toProfile(&Start));
  EXPECT_FALSE(Tree.contains("before"));
  EXPECT_EQ(Tree["open"].TotalNs, 23U);
  EXPECT_EQ(Tree["open/after"].Calls, 1U);
}

TEST(CallTree, StopsTimingOnlyWhatIsHotAndShort) {
  ScriptedThread T;
  T.enter("main");
  for (uint64_t I = 0; I < 3 * Window; ++I) {
    T.call("short", 100);
    T.call("long", 50'000);
  }
  T.exit();

  auto Tree = getTree(T.toProfile());
  EXPECT_TRUE(Tree["main/short"].OfTotal->isEstimate());
  EXPECT_EQ(Tree["main/short"].Calls, 3 * Window);
  EXPECT_FALSE(Tree["main/long"].OfTotal->isEstimate());
  EXPECT_FALSE(Tree["main"].OfTotal->isEstimate());
  EXPECT_TRUE(Tree["main"].OfSelf->isEstimate());
}

TEST(CallTree, SamplesCatchOneSlowCountedCall) {
  ScriptedThread T;
  T.enter("main");
  T.spend(1'000'000);
  for (uint64_t I = 0; I < 2 * Window; ++I)
    T.call("usually_fast", 10);
  T.call("usually_fast", 9'000'000);
  T.exit();

  auto Tree = getTree(T.toProfile());
  EXPECT_EQ(Tree["main/usually_fast"].TotalNs, 9'000'000 + (20 * Window));
  EXPECT_EQ(Tree["main"].SelfNs, 1'000'000U);
}

TEST(CallTree, DeepRecursionNeedsFewNodesAndNoClock) {
  ScriptedThread T;
  for (int I = 0; I < 100'000; ++I) {
    T.enter(I % 2 ? "odd" : "even");
    T.spend(1);
  }
  for (int I = 0; I < 100'000; ++I)
    T.exit();

  Profile P = T.toProfile();
  EXPECT_EQ(P.Threads[0].Nodes.size(), 5U);
  EXPECT_EQ(P.Threads[0].Nodes.back().TimedCalls, Window);
  auto Totals = getTotals(P);
  EXPECT_EQ(Totals["even"].Calls, 50'000U);
  EXPECT_EQ(Totals["even"].TotalNs, 100'000U);
  EXPECT_EQ(Totals["odd"].TotalNs, 99'999U);
}

TEST(CallTree, OuterExitHealsAMissedOne) {
  ScriptedThread T;
  T.enter("catcher");
  T.enter("thrower");
  T.missExit();
  T.exit();
  T.call("next", 4);

  Profile P = T.toProfile();
  EXPECT_EQ(getTree(P)["next"].TotalNs, 4U);
  EXPECT_EQ(P.Threads[0].MissedExits, 1U);
}

TEST(CallTree, EightHotCalleesAllTakeTheFastPath) {
  std::mt19937_64 Random(1);
  runtime::Node Caller;
  std::deque<runtime::Node> Callees;
  for (int I = 0; I < 40; ++I)
    Caller.addChild(Callees.emplace_back(&Caller, Random()));
  for (int I = 0; I < 8; ++I)
    Caller.countInline(Callees[I]);

  for (runtime::Node &Callee : Callees) {
    EXPECT_EQ(Caller.findChild(Callee.Id), &Callee);
    EXPECT_EQ(Caller.children[Callee.Id & Caller.mask]->counted_id == Callee.Id,
              Callee.isCounted());
  }
}

namespace {
/// Keeps the whole stack, and so needs no folding and no sampling.
struct Model {
  void spend(uint64_t Ns) {
    if (Stack.empty())
      return;
    Totals[Stack.back()].SelfNs += Ns;
    for (const std::string &Name : std::set(Stack.begin(), Stack.end()))
      Totals[Name].TotalNs += Ns;
  }

  std::vector<std::string> Stack;
  std::map<std::string, Figures> Totals;
};
} // namespace

static void runAtRandom(unsigned Seed, ScriptedThread &T, Model &Truth) {
  std::mt19937 Random(Seed);
  unsigned FunctionCount = 1 + (Seed % 5);
  for (int Step = 0; Step < 60'000; ++Step) {
    if (Random() % 24 >= Truth.Stack.size() * 2) {
      Truth.Stack.emplace_back(1, char('a' + (Random() % FunctionCount)));
      ++Truth.Totals[Truth.Stack.back()].Calls;
      T.enter(Truth.Stack.back());
    } else {
      Truth.Stack.pop_back();
      T.exit();
    }
    uint64_t Ns = Random() % 20;
    T.spend(Ns);
    Truth.spend(Ns);
  }
}

TEST(CallTree, AgreesWithAFullStackUnderAnyRecursion) {
  for (unsigned Seed = 0; Seed < 20; ++Seed) {
    SCOPED_TRACE(Seed);
    ScriptedThread T;
    Model Truth;
    runAtRandom(Seed, T, Truth);
    auto Totals = getTotals(T.toProfile());
    for (const auto &[Name, Expected] : Truth.Totals) {
      EXPECT_EQ(Totals[Name].Calls, Expected.Calls);
      EXPECT_EQ(Totals[Name].SelfNs, Expected.SelfNs);
      EXPECT_EQ(Totals[Name].TotalNs, Expected.TotalNs);
    }
  }
}
