//===- ReaderTest.cpp -----------------------------------------------------===//

#include "ScriptedThread.h"

using namespace jitscope;
using namespace jitscope::test;

static constexpr const char *Header = R"({"format":"jitscope","version":1})"
                                      "\n";
static constexpr const char *OneProcess =
    R"({"type":"process","wall_ns":100}
{"type":"function","id":0,"name":"f"}
{"type":"thread","main":true}
{"type":"node","id":0}
{"type":"node","id":1,"parent":0,"function":0,"calls":2,"timed_calls":2,"exact_ns":30}
)";

static std::string withRecords(const std::string &Extra) {
  return std::string(Header) + OneProcess + Extra + "{\"type\":\"end\"}\n";
}

static std::string getError(const std::string &Text) {
  std::istringstream In(Text);
  return std::string(readProfile(In).status().message());
}

TEST(Reader, IgnoresWhatItDoesNotKnow) {
  Profile P = parse(withRecords(
      R"({"type":"hologram","id":"x","parent":[1,2]}
{"type":"node","id":2,"parent":0,"function":0,"calls":3,"colour":{"r":1}}
)"));
  EXPECT_EQ(getTotals(P)["f"].Calls, 5U);
}

TEST(Reader, MergesProcesses) {
  Profile P = parse(withRecords(OneProcess));
  EXPECT_EQ(getTree(P)["f"].TotalNs, 60U);
  EXPECT_TRUE(P.Threads.at(0).IsMain);
  EXPECT_FALSE(P.Threads.at(1).IsMain);
}

TEST(Reader, NamesWhatIsWrongWithTheFile) {
  EXPECT_EQ(getError(""), "the file is empty");
  EXPECT_EQ(getError("import numba\n"), "not a jitscope profile");
  EXPECT_EQ(getError(std::string(100'000, '[')), "not a jitscope profile");
  EXPECT_EQ(getError(R"({"format":"jitscope","version":3})"),
            "the profile has format version 3 and this jitscope reads up to "
            "version 2; upgrade jitscope");
}

TEST(Reader, NamesWhatIsWrongWithARecord) {
  for (const auto &[Line, Why] : std::map<std::string, std::string>{
           {"oops", "it is not a JSON object"},
           {R"({"type":"node","id":7})", "its id should be 2"},
           {R"({"type":"node","id":2,"parent":2})",
            "'parent' refers to no earlier record"},
           {R"({"type":"node","id":2,"parent":1})", "'function' is missing"},
           {R"({"type":"node","id":2,"calls":-1})",
            "'calls' is not a whole number"},
           {R"({"type":"sample","owner":0,"node":9})",
            "'node' refers to no earlier record"}})
    EXPECT_EQ(getError(withRecords(Line + "\n")),
              "the profile is damaged at line 7: " + Why);
}

// A space sends a line past the quick parser, to the general one.
TEST(Reader, ReadsALineAlikeWithAndWithoutSpaces) {
  auto Describe = [](const std::string &Start, const std::string &Rest) {
    std::string Text =
        withRecords(Start + R"("type":"node","id":2,"parent":0,"function":0,)" +
                    Rest + "\n");
    std::string Error = getError(Text);
    return Error.empty() ? std::to_string(getTotals(parse(Text))["f"].Calls)
                         : Error;
  };
  EXPECT_EQ(Describe("{", R"("calls":40})"), "42");
  for (const char *Rest :
       {R"("calls":0})",
        R"("calls":07})",
        R"("calls":00})",
        R"("calls":})",
        R"("calls":+7})",
        R"("calls":-0})",
        R"("calls":7.0})",
        R"("calls":7e1})",
        R"("calls":"7"})",
        R"("calls":7,})",
        R"("calls":7}})",
        R"("calls":7)",
        R"("calls"7})",
        R"("":7})",
        "\"calls\":7}\r",
        R"("c\u0061lls":7})",
        R"("calls":7,"calls":8})",
        R"("calls":18446744073709551615})",
        R"("calls":18446744073709551616})",
        R"("a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"calls":7})"})
    EXPECT_EQ(Describe("{", Rest), Describe("{ ", Rest)) << Rest;
}

TEST(Reader, NamesWhatIsWrongWithMachineCode) {
  const std::string Code = R"({"type":"code"})"
                           "\n";
  for (const auto &[Line, Why] : std::map<std::string, std::string>{
           {R"({"type":"obstacle"})", "it comes before any loop"},
           {R"({"type":"loop","parent":0})",
            "'parent' refers to no earlier record"},
           {R"({"type":"instruction","loop":0})",
            "'loop' refers to no earlier record"},
           {R"({"type":"place","id":0,"function":0,"code":1})",
            "'code' refers to no earlier record"}})
    EXPECT_EQ(getError(withRecords(Code + Line + "\n")),
              "the profile is damaged at line 8: " + Why);
}

TEST(Reader, NoticesACutAnywhere) {
  std::string Whole = withRecords("");
  for (size_t Size = strlen(Header); Size + 1 < Whole.size(); ++Size)
    EXPECT_EQ(getError(Whole.substr(0, Size)), "the profile is truncated");
}
