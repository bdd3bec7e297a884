//===- LoopCauses.cpp - Obstacles that cost real time ---------------------===//

#include "findings/causes/LoopCauses.h"
#include "findings/causes/Reasons.h"
#include "schema/Obstacles.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace jitscope {

bool isWorthReporting(Analysis &A, uint64_t Ns) {
  return Ns >= std::max(20 * Millisecond, A.getWallTime().getJittedNs() / 200);
}

/// Each signature has a loop of its own, and one finding is enough for all.
static void addIfNew(std::vector<LoopCause> &Found, LoopCause Cause) {
  const CompiledLoop &New = Cause.Loop->describe();
  if (std::ranges::none_of(Found, [&](const LoopCause &Each) {
        const CompiledLoop &Known = Each.Loop->describe();
        return Known.Line == New.Line && Known.File == New.File;
      }))
    Found.push_back(std::move(Cause));
}

static bool isRemovable(const Obstacle &Found) {
  static constexpr std::string_view Kinds[] = {
      obstacle::EarlyExit,       obstacle::HiddenLayout,
      obstacle::IndexWraparound, obstacle::ReductionOrder,
      obstacle::UnknownLayout,   obstacle::ZeroCheck};
  return std::ranges::count(Kinds, Found.Kind) > 0;
}

static bool couldBeVectorised(const LoopVersion &Version) {
  return Version.IsInnermost &&
         std::ranges::all_of(Version.Compiled->Obstacles,
                             [](const Obstacle &Each) {
                               return isRemovable(Each) ||
                                      Each.Kind == obstacle::MixedPrecision;
                             });
}

/// Otherwise its time may have nothing to do with the statement at fault.
static bool runsOnlyItsOwnCode(const LoopVersion &Version) {
  return Version.IsInnermost &&
         !hasObstacle(*Version.Compiled, obstacle::NotInlined) &&
         !hasObstacle(*Version.Compiled, obstacle::Call);
}

static uint64_t getLineNs(const SourceLoop &Loop, const Obstacle &At) {
  auto Found = Loop.Lines.find({At.File, At.Line});
  return Found == Loop.Lines.end() ? 0 : Found->second.getNs(Work::Own);
}

static void addOnce(std::vector<std::string> &Texts, const std::string &Text) {
  if (!Text.empty() && std::ranges::count(Texts, Text) == 0)
    Texts.push_back(Text);
}

static void addVersion(LoopCause &Cause, const LoopVersion &Version,
                       std::string_view Kind) {
  for (const Obstacle &Each : Version.Compiled->Obstacles) {
    if (Each.Kind != Kind) {
      if (isRemovable(Each))
        addOnce(Cause.Others, describeObstacle(Each));
      continue;
    }
    addOnce(Cause.Arrays, Each.Name);
    if (!Cause.Worst || !Cause.Worst->Line ||
        getLineNs(*Cause.Loop, Each) > getLineNs(*Cause.Loop, *Cause.Worst))
      Cause.Worst = &Each;
  }
  if (!Version.Compiled->IsShort)
    Cause.Ns += Version.MadeOf.getNs(Work::Own);
}

template <typename FilterT>
static LoopCause gather(const SourceLoop &Loop, std::string_view Kind,
                        FilterT Counts) {
  LoopCause Cause{&Loop};
  uint64_t ElsewhereNs = 0;
  for (const LoopVersion &Version : Loop.Versions)
    if (hasObstacle(*Version.Compiled, Kind) && Counts(Version))
      addVersion(Cause, Version, Kind);
    else if (showsItself(Kind, *Version.Compiled))
      ElsewhereNs += Version.MadeOf.getNs(Work::Own);
  if (Cause.Worst)
    Cause.Ns += ElsewhereNs;
  return Cause;
}

/// If starting and finishing a loop take much of its time, it has too few
/// iterations to fill vectors.
static bool runsLong(const LoopCause &Cause) {
  uint64_t ShortNs = 0, AroundNs = 0;
  for (const LoopVersion &Version : Cause.Loop->Versions) {
    ShortNs += Version.Compiled->IsShort ? Version.Time.SampledNs : 0;
    AroundNs = std::max(AroundNs, Version.AroundNs);
  }
  return ShortNs + AroundNs <= Cause.Ns / 3 * 2;
}

static bool matters(Analysis &A, const LoopCause &Cause) {
  if (!isWorthReporting(A, Cause.Ns) || !runsLong(Cause))
    return false;
  // Nobody would notice a change to a small part of a minor function.
  uint64_t FunctionNs = 0;
  for (const SourceLoop &Each : A.getLoops())
    if (Each.describe().Name == Cause.Loop->describe().Name)
      FunctionNs += Each.Time.SampledNs;
  return Cause.Ns >=
         std::min(FunctionNs / 4, A.getWallTime().getJittedNs() / 25);
}

std::vector<LoopCause> findVectorBlockers(Analysis &A, std::string_view Kind) {
  std::vector<LoopCause> Found;
  for (const SourceLoop &Loop : A.getLoops())
    if (LoopCause Cause = gather(Loop, Kind, couldBeVectorised);
        matters(A, Cause))
      addIfNew(Found, std::move(Cause));
  return Found;
}

std::vector<LoopCause> findSlowdowns(Analysis &A, std::string_view Kind) {
  std::vector<LoopCause> Found;
  for (const SourceLoop &Loop : A.getLoops()) {
    LoopCause Cause = gather(Loop, Kind, runsOnlyItsOwnCode);
    Cause.Others.clear();
    // Beside a call of the maths library, say, it would make little difference.
    if (matters(A, Cause) && Cause.Ns >= Loop.Time.SampledNs / 2)
      addIfNew(Found, std::move(Cause));
  }
  return Found;
}

std::string LoopCause::nameArrays() const {
  return Arrays.empty()
             ? "the array"
             : absl::StrCat("`", absl::StrJoin(Arrays, "` and `"), "`");
}

/// What the samples found running.
static const char *describeCode(const SourceLoop &Loop) {
  const CompiledLoop &Slowest = Loop.describe();
  if (!Slowest.IsVector)
    return " in scalar code";
  return Slowest.HasGathers ? " in gathers" : " in vector code";
}

Finding LoopCause::report(std::string_view Problem, std::string Advice) const {
  const CompiledLoop &Whole = Loop->describe();
  Finding Result{.Name = Worst->Line ? Worst->Within : Whole.Name,
                 .CostNs = Ns,
                 .Advice = std::move(Advice),
                 .File = Worst->Line ? Worst->File : Whole.File,
                 .Line = Worst->Line ? Worst->Line : Whole.Line};
  Result.Problem = absl::StrCat(
      std::string(Problem), " in ", shortenName(Result.Name), ", line ",
      Result.Line, ": ", formatDuration(Ns), describeCode(*Loop));
  if (!Others.empty())
    absl::StrAppend(&Result.Advice,
                    " That alone will not vectorise the loop, as ",
                    absl::StrJoin(Others, ", and "), ".");
  return Result;
}

} // namespace jitscope
