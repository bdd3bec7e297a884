//===- Loops.cpp - The time of each loop in the source --------------------===//

#include "analysis/lines/Loops.h"

#include <ranges>

namespace jitscope {

namespace {
struct TimedVersion : LoopVersion {
  uint64_t VectorSamples = 0;
  uint64_t TotalNs = 0;
  std::map<Position, WorkTimes> Lines;
};

struct TimedCode {
  std::vector<TimedVersion> Loops;
  bool IsPython = false;
};
} // namespace

static std::vector<TimedCode> timeCode(const Profile &P,
                                       const std::vector<PlaceTime> &Times) {
  std::vector<TimedCode> All(P.Code.size());
  for (size_t I = 0; I < All.size(); ++I)
    for (const CompiledLoop &Each : P.Code[I].Loops)
      All[I].Loops.push_back({{&Each}});

  for (const PlaceTime &Time : Times) {
    const Place &Where = P.Places[Time.Place];
    if (!Where.At)
      continue;
    auto [Code, Index] = *Where.At;
    All[Code].IsPython =
        P.Processes[P.Functions[Where.Function].Process].IsPython;
    if (std::optional<size_t> Loop = P.Code[Code].Instructions[Index].Loop) {
      TimedVersion &Version = All[Code].Loops[*Loop];
      Version.Time += {Time.Samples, Time.Ns};
      Version.MadeOf.add(Where.Does, Time.Ns);
      Version.Lines[{Where.File, Where.Line}].add(Where.Does, Time.Ns);
      if (Version.Compiled->IsVector && Where.Does == Work::Own)
        Version.VectorSamples += Time.Samples;
    }
  }
  return All;
}

static void relateToOuterLoops(std::vector<TimedVersion> &Loops) {
  for (TimedVersion &Each : std::views::reverse(Loops)) {
    Each.TotalNs += Each.Time.SampledNs;
    if (std::optional<size_t> Parent = Each.Compiled->Parent) {
      Loops[*Parent].IsInnermost = false;
      Loops[*Parent].TotalNs += Each.TotalNs;
      Each.AroundNs = Loops[*Parent].MadeOf.getNs(Work::Own);
    }
  }
}

static void addVersion(SourceLoop &Loop, const TimedVersion &Version) {
  Loop.Versions.push_back(static_cast<const LoopVersion &>(Version));
  Loop.Time += Version.Time;
  Loop.VectorSamples += Version.VectorSamples;
  Loop.MadeOf += Version.MadeOf;
  for (const auto &[Line, MadeOf] : Version.Lines)
    Loop.Lines[Line] += MadeOf;
  Loop.TotalNs += Version.TotalNs;
}

std::vector<SourceLoop> computeLoops(const Profile &P,
                                     const std::vector<PlaceTime> &Times) {
  std::map<std::tuple<Position, std::string, std::string>, SourceLoop>
      ByPosition;
  for (TimedCode &Code : timeCode(P, Times)) {
    relateToOuterLoops(Code.Loops);
    for (const TimedVersion &Version : Code.Loops)
      if (const CompiledLoop &At = *Version.Compiled; At.Line) {
        SourceLoop &Loop =
            ByPosition[{{At.File, At.Line}, At.Name, At.Signature}];
        addVersion(Loop, Version);
        Loop.IsPython |= Code.IsPython;
      }
  }

  auto GetTime = [](const auto &Each) { return Each.Time.SampledNs; };
  std::vector<SourceLoop> Loops;
  for (auto &[Key, Loop] : ByPosition) {
    std::ranges::stable_sort(Loop.Versions, std::greater(), GetTime);
    Loops.push_back(std::move(Loop));
  }
  std::ranges::stable_sort(Loops, std::greater(), GetTime);
  return Loops;
}

} // namespace jitscope
