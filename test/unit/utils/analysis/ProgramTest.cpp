//===- ProgramTest.cpp ----------------------------------------------------===//

#include "Results.h"

#include "analysis/program/OtherTime.h"
#include "text/Text.h"

using namespace jitscope;
using namespace jitscope::test;

/// A run of 1 s, in which the user's `main` calls the library's `fit`, which
/// calls its own `inner`, which calls the user's `loss`.
static Profile makeProfile(const std::string &Records) {
  return parse(R"({"format":"jitscope","version":2}
{"type":"process","wall_ns":1000000000}
{"type":"function","id":0,"name":"main","role":"python"}
{"type":"function","id":1,"name":"fit","role":"library"}
{"type":"function","id":2,"name":"inner","role":"library"}
{"type":"function","id":3,"name":"loss","role":"python"}
{"type":"function","id":4,"name":"kernel"}
{"type":"frame","id":0,"function":0,"line":3}
{"type":"frame","id":1,"parent":0,"function":1}
{"type":"frame","id":2,"parent":1,"function":2}
{"type":"frame","id":3,"parent":2,"function":3,"line":9}
{"type":"thread","main":true}
{"type":"node","id":0}
)" + Records + R"({"type":"end"})");
}

static ByName<Branch> getProgram(const Profile &P,
                                 Libraries Inner = Libraries::Folded) {
  Analysis A(P);
  const ProgramTree &Tree = A.getProgramTree(Inner);
  std::vector<std::string> Paths;
  ByName<Branch> ByPath;
  for (const Branch &B : Tree.Branches) {
    Paths.push_back((B.Parent ? Paths[*B.Parent] + "/" : "") +
                    Tree.Subjects[B.Subject].Name);
    ByPath.add(Paths.back(), B);
  }
  return ByPath;
}

TEST(Program, SamplesDivideOnlyWhatWasNotTimed) {
  Profile P = makeProfile(
      R"({"type":"node","id":1,"parent":0,"function":4,"frame":3,"calls":2,"timed_calls":2,"exact_ns":600000000}
{"type":"stack_sample","node":0,"frame":2,"count":9,"weight_ns":330000000}
{"type":"stack_sample","node":0,"frame":3,"count":9,"weight_ns":110000000}
)");
  ByName<Branch> Folded = getProgram(P);
  EXPECT_EQ(Folded["main"].TotalNs, 1'000'000'000U);
  EXPECT_EQ(Folded["main/fit"].SelfNs, 300'000'000U);
  EXPECT_EQ(Folded["main/fit/loss"].SelfNs, 100'000'000U);
  EXPECT_EQ(Folded["main/fit/loss/kernel"].Calls, 2U);
  EXPECT_FALSE(Folded["main/fit/loss/kernel"].OfTotal->isEstimate());
  EXPECT_EQ(getProgram(P, Libraries::Unfolded)["main/fit/inner"].SelfNs,
            300'000'000U);
}

TEST(Program, SamplesDoNotSpeakForTimeThatTheyMissed) {
  Profile P = makeProfile(
      R"({"type":"stack_sample","node":0,"frame":0,"count":9,"weight_ns":300000000,"waiting":true}
{"type":"stack_sample","node":0,"count":9,"weight_ns":100000000}
)");
  EXPECT_EQ(getProgram(P)["main"].TotalNs, 300'000'000U);
  Analysis A(P);
  OtherTimes Other = computeOtherTimes(P, A.getWallTime());
  EXPECT_EQ(Other.Main.Waiting.Ns, 300'000'000U);
  EXPECT_EQ(Other.UnexplainedNs, 700'000'000U);
}

TEST(Program, CountedCallsFromTwoPlacesShareTheirTimeButNotTheirCount) {
  ByName<Branch> Tree = getProgram(makeProfile(
      R"({"type":"node","id":1,"parent":0,"function":4,"frame":0,"calls":1024,"timed_calls":1024,"exact_ns":1000}
{"type":"node","id":2,"parent":0,"function":4,"calls":5000,"exact_ns":8000}
{"type":"stack_sample","node":2,"frame":0,"count":1,"weight_ns":1}
{"type":"stack_sample","node":2,"frame":3,"count":3,"weight_ns":3}
)"));
  EXPECT_EQ(Tree["main/kernel"].TotalNs, 3000U);
  EXPECT_EQ(Tree["main/fit/loss/kernel"].TotalNs, 6000U);
  EXPECT_EQ(Tree["main/kernel"].Calls, 1024U);
  EXPECT_FALSE(Tree["main/kernel"].CallsAreComplete);
  EXPECT_TRUE(Tree["main/kernel"].OfTotal->isEstimate());
}

TEST(Names, KeepWhatTellsThemApart) {
  std::string Long(40, 'x');
  std::vector<std::string> Names = {"a" + Long + "end", Long + "one" + Long,
                                    Long + "two" + Long, "short",
                                    "\u00e9" + Long + "\u00e9"};
  shortenApart(Names, std::vector<size_t>(Names.size(), 21));
  EXPECT_EQ(Names, (std::vector<std::string>{
                       "axxxxxx...xxxxxxxxend", "xxxxxxx...xxxxonex...",
                       "xxxxxxx...xxxxtwox...", "short",
                       "\u00e9xxxxxx...xxxxxxxxxx\u00e9"}));
}
