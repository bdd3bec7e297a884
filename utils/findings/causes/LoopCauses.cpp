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

static bool isRemovable(const Obstacle &Found) {
  static constexpr std::string_view Kinds[] = {
      obstacle::EarlyExit, obstacle::IndexWraparound, obstacle::ReductionOrder,
      obstacle::UnknownLayout, obstacle::ZeroCheck};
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

/// Gathers are what the vectoriser makes of these, if it does not give up.
static bool leadsToGathers(std::string_view Kind) {
  return Kind == obstacle::IndexWraparound || Kind == obstacle::StridedAccess ||
         Kind == obstacle::UnknownLayout;
}

template <typename FilterT>
static LoopCause gather(const SourceLoop &Loop, std::string_view Kind,
                        FilterT Counts) {
  LoopCause Cause{&Loop};
  for (const LoopVersion &Version : Loop.Versions)
    if (hasObstacle(*Version.Compiled, Kind) && Counts(Version))
      addVersion(Cause, Version, Kind);
  for (const LoopVersion &Version : Loop.Versions)
    if (Cause.Worst && Version.Compiled->HasGathers && leadsToGathers(Kind))
      Cause.Ns += Version.MadeOf.getNs(Work::Own);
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

std::vector<LoopCause> findVectorBlockers(Analysis &A, std::string_view Kind) {
  std::vector<LoopCause> Found;
  for (const SourceLoop &Loop : A.getLoops())
    if (LoopCause Cause = gather(Loop, Kind, couldBeVectorised);
        isWorthReporting(A, Cause.Ns) && runsLong(Cause))
      Found.push_back(std::move(Cause));
  return Found;
}

std::vector<LoopCause> findSlowdowns(Analysis &A, std::string_view Kind) {
  std::vector<LoopCause> Found;
  for (const SourceLoop &Loop : A.getLoops()) {
    LoopCause Cause =
        gather(Loop, Kind, [](const LoopVersion &) { return true; });
    Cause.Others.clear();
    // Beside a call of the maths library, say, it would make little difference.
    if (isWorthReporting(A, Cause.Ns) && Cause.Ns >= Loop.Time.SampledNs / 2 &&
        runsLong(Cause))
      Found.push_back(std::move(Cause));
  }
  return Found;
}

std::string LoopCause::nameArrays() const {
  return Arrays.empty()
             ? "the array"
             : absl::StrCat("`", absl::StrJoin(Arrays, "` and `"), "`");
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
      Result.Line, ": ", formatDuration(Ns), ", ",
      formatShare(Loop->VectorSamples, Loop->Time.Samples), " in vector code");
  if (!Others.empty())
    absl::StrAppend(&Result.Advice,
                    " That alone will not vectorise the loop, as ",
                    absl::StrJoin(Others, ", and "), ".");
  return Result;
}

} // namespace jitscope
