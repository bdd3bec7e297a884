//===- Options.cpp - Parsing the pass's options ---------------------------===//

#include "jitscope/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace jitscope {

static Error addGlob(std::vector<std::string> &Globs, StringRef Option,
                     StringRef Glob) {
  if (Glob.empty())
    return createStringError(Option + " needs a glob, as in " + Option +
                             "=solve_*");
  if (Error Invalid = GlobPattern::create(Glob).takeError())
    return createStringError(Option + " '" + Glob +
                             "': " + toString(std::move(Invalid)));
  Globs.push_back(Glob.str());
  return Error::success();
}

static Error applyOption(InstrumentOptions &Options, StringRef Text) {
  auto [Name, Value] = Text.split('=');
  if (Name == "min-size") {
    if (Value.getAsInteger(10, Options.MinSize))
      return createStringError(
          "min-size needs a number of instructions, not '" + Value + "'");
    return Error::success();
  }
  if (Name == "include")
    return addGlob(Options.Include, Name, Value);
  if (Name == "exclude")
    return addGlob(Options.Exclude, Name, Value);
  if (Text == "blocks") {
    Options.CountBlocks = true;
    return Error::success();
  }
  if (Text == "lines") {
    Options.SampleLines = true;
    return Error::success();
  }
  if (Text == "explain") {
    Options.SampleLines = Options.Explain = true;
    return Error::success();
  }
  if (Text == "perf") {
    Options.SampleLines = Options.WritePerfFiles = true;
    return Error::success();
  }
  if (Text == "no-pads") {
    Options.AddCleanupPads = false;
    return Error::success();
  }
  return createStringError("unknown option '" + Text +
                           "'; the options are min-size=N, include=GLOB, "
                           "exclude=GLOB, blocks, lines, explain, perf and "
                           "no-pads, separated by ';'");
}

Expected<InstrumentOptions> InstrumentOptions::parse(StringRef Text) {
  InstrumentOptions Options;
  for (StringRef Option : split(Text, ';'))
    if (!Option.trim().empty())
      if (Error Failure = applyOption(Options, Option.trim()))
        return Failure;
  return Options;
}

Expected<InstrumentOptions> InstrumentOptions::fromEnvironment() {
  Expected<InstrumentOptions> Options = parse(std::getenv("JITSCOPE_OPTIONS"));
  if (!Options)
    return createStringError("JITSCOPE_OPTIONS: " +
                             toString(Options.takeError()));
  return Options;
}

} // namespace jitscope
