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
