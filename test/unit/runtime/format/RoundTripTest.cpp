//===- RoundTripTest.cpp --------------------------------------------------===//

#include "ScriptedThread.h"

using namespace jitscope;
using namespace jitscope::test;

static std::string roundTrip(const std::string &Name) {
  ScriptedThread T;
  T.call(Name, 1);
  return T.toProfile().Functions.at(0).Name;
}

TEST(RoundTrip, KeepsAnyValidText) {
  for (const char *Name : {"a\"b\\c", "line\nbreak\x1b[0m", "größe", "😀", "{"})
    EXPECT_EQ(roundTrip(Name), Name);
}

TEST(RoundTrip, SpellsOutInvalidBytes) {
  EXPECT_EQ(roundTrip("caf\xe9"), "caf\\xe9");
  EXPECT_EQ(roundTrip("\xc0\x80"), "\\xc0\\x80");
  EXPECT_EQ(roundTrip("\xed\xa0\x80"), "\\xed\\xa0\\x80");
  EXPECT_EQ(roundTrip("\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80");
}

TEST(RoundTrip, KeepsTheNodesOfALargeTree) {
  constexpr size_t Callees = 3000;
  ScriptedThread T;
  for (size_t I = 0; I < Callees; ++I)
    T.call("f" + std::to_string(I), I + 1);
  Profile Read = T.toProfile();
  size_t Found = 0;
  for (const auto &N : Read.Threads.at(0).Nodes)
    if (N.Parent) {
      EXPECT_EQ(Read.Functions.at(N.Function).Name,
                "f" + std::to_string(Found));
      EXPECT_EQ(N.ExactNs, ++Found);
      EXPECT_EQ(std::tuple(N.Parent, N.Calls, N.TimedCalls),
                std::tuple(0U, 1U, 1U));
    }
  EXPECT_EQ(Found, Callees);
}
