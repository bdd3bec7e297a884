//===- Trace.cpp - The events of XLA's profiler ---------------------------===//

#include "runtime/importers/xla/Trace.h"
#include "schema/Protobuf.h"

#include <algorithm>
#include <system_error>
#include <unordered_map>

namespace jitscope::runtime::xla {

using namespace protobuf;

namespace {
namespace tag {
enum XSpace { Planes = 1 };
enum XPlane { PlaneName = 2, Lines, EventMetadata, StatMetadata };
enum XLine { LineId = 1, LineName, TimestampNs, Events };
enum XEvent { MetadataId = 1, OffsetPs, DurationPs, Stats };
enum XStat { StatId = 1, Unsigned = 3, Signed, Text, Bytes, Reference };
enum XMetadata { MetadataName = 2, MetadataStats = 5 };
enum MapEntry { Key = 1, Value };
} // namespace tag
} // namespace

[[noreturn]] static void refuse(const char *Reason) {
  throw std::system_error(std::make_error_code(std::errc::bad_message), Reason);
}

/// Times stay within this, so that no sum or difference of two overflows. The
/// time of day reaches it in the year 2116.
constexpr int64_t LatestNs = int64_t(1) << 62;

static uint64_t clampTime(__int128_t Ns) {
  return uint64_t(std::clamp<__int128_t>(Ns, 0, LatestNs));
}

using Names = std::unordered_map<uint64_t, std::string_view>;

static Names readNames(std::string_view Plane, uint32_t Tag) {
  Names Result;
  forEachWithTag(Plane, Tag, [&](std::string_view Entry) {
    Result[findField(Entry, tag::Key).Number] =
        findField(findField(Entry, tag::Value).Bytes, tag::MetadataName).Bytes;
  });
  return Result;
}

/// Returns its name and its value.
static std::pair<std::string_view, Field> readStat(std::string_view Stat,
                                                   Names &StatNames) {
  std::pair<std::string_view, Field> Result;
  forEachField(Stat, [&](const Field &F) {
    if (F.Tag == tag::StatId)
      Result.first = StatNames[F.Number];
    else
      Result.second = F;
  });
  if (Result.second.Tag == tag::Reference)
    Result.second.Bytes = StatNames[Result.second.Number];
  return Result;
}

static void addStat(Event &E, std::string_view Name, const Field &Value) {
  constexpr std::pair<std::string_view, uint64_t Event::*> Numbers[] = {
      {"program_id", &Event::Program},
      {"_p", &Event::Flow},
      {"_c", &Event::Flow},
      {"stamp", &Event::Stamp},
      {"thread", &Event::Thread},
      {"node", &Event::Node},
      {"compilation", &Event::Compilation}};
  if (Name == "hlo_module")
    E.Module = Value.Bytes;
  else if (Name == "compiled_as")
    E.CompiledAs = Value.Bytes;
  else if (Name == "run_id")
    E.Run = uint32_t(Value.Number);
  for (auto [Known, Member] : Numbers)
    if (Name == Known &&
        (Value.Tag == tag::Unsigned || Value.Tag == tag::Signed))
      E.*Member = Value.Number;
}

/// Whether it has the name of one of our events, but not the details. It is
/// then the program's own, and must not be taken for ours.
static bool isNamesake(const Event &E) {
  if (E.Name == "jitscope.clock")
    return E.Stamp > LatestNs;
  if (E.Name == "jitscope.position")
    return E.Thread == Absent || E.Node == Absent;
  if (E.Name == "jitscope.program" || E.Name.starts_with("jitscope.phase."))
    return E.Thread == Absent || E.Compilation == Absent ||
           E.CompiledAs.empty();
  return false;
}

static Line readLine(std::string_view Message, Names &EventNames,
                     Names &StatNames) {
  Line Result{findField(Message, tag::LineId).Number,
              findField(Message, tag::LineName).Bytes};
  auto OriginNs = int64_t(findField(Message, tag::TimestampNs).Number);
  forEachWithTag(Message, tag::Events, [&](std::string_view Serialised) {
    Event &E = Result.Events.emplace_back();
    int64_t OffsetPs = 0;
    int64_t DurationPs = 0;
    forEachField(Serialised, [&](const Field &F) {
      if (F.Tag == tag::MetadataId) {
        E.Name = EventNames[F.Number];
      } else if (F.Tag == tag::OffsetPs) {
        OffsetPs = int64_t(F.Number);
      } else if (F.Tag == tag::DurationPs) {
        DurationPs = std::max<int64_t>(int64_t(F.Number), 0);
      } else if (F.Tag == tag::Stats) {
        auto [Name, Value] = readStat(F.Bytes, StatNames);
        addStat(E, Name, Value);
      }
    });
    if (isNamesake(E))
      E.Name = "annotation";
    E.StartNs = clampTime(__int128_t(OriginNs) + (OffsetPs / 1000));
    E.EndNs = clampTime(E.StartNs + (DurationPs / 1000));
  });
  std::ranges::stable_sort(Result.Events, std::less(), [](const Event &E) {
    return std::pair(E.StartNs, ~E.EndNs);
  });
  return Result;
}

static void readPrograms(Trace &Result, std::string_view Plane,
                         Names &StatNames) {
  forEachWithTag(Plane, tag::EventMetadata, [&](std::string_view Entry) {
    uint64_t Program = 0;
    std::string_view Proto;
    forEachWithTag(findField(Entry, tag::Value).Bytes, tag::MetadataStats,
                   [&](std::string_view Stat) {
                     auto [Name, Value] = readStat(Stat, StatNames);
                     if (Name == "program_id")
                       Program = Value.Number;
                     else if (Name == "Hlo Proto")
                       Proto = Value.Bytes;
                   });
    Result.Programs[Program] = Proto;
  });
}

namespace {
/// What must be added to the trace's time at one moment, to get ours.
struct ClockOffset {
  uint64_t AtNs;
  int64_t Ns;
};
} // namespace

/// Each of our clock events holds the monotonic time from just before it, so
/// the one with the largest offset was delayed least. An offset far above most
/// of the burst's cannot be explained by delays, and is not believed.
static ClockOffset findTruest(std::vector<ClockOffset> &Burst) {
  constexpr int64_t BelievableNs = 1'000'000;
  uint64_t AtNs = Burst.front().AtNs;
  std::ranges::sort(Burst, std::less(), &ClockOffset::Ns);
  int64_t Limit = Burst[Burst.size() / 2].Ns + BelievableNs;
  auto Beyond =
      std::ranges::upper_bound(Burst, Limit, std::less(), &ClockOffset::Ns);
  return {AtNs, std::prev(Beyond)->Ns};
}

/// Our clock events come in bursts, as tracing starts and as it stops.
static std::vector<std::vector<ClockOffset>> findBursts(const Trace &Events) {
  constexpr uint64_t BurstNs = 5'000'000;
  std::map<uint64_t, uint64_t> Stamps;
  for (const Line &L : Events.Lines)
    for (const Event &E : L.Events)
      if (E.Name == "jitscope.clock")
        Stamps[E.StartNs] = E.Stamp;
  std::vector<std::vector<ClockOffset>> Bursts;
  for (auto [Ns, Stamp] : Stamps) {
    if (Bursts.empty() || Ns - Bursts.back().front().AtNs > BurstNs)
      Bursts.emplace_back();
    Bursts.back().push_back({Ns, int64_t(Stamp - Ns)});
  }
  return Bursts;
}

/// The trace goes by the time of day, which may drift from the monotonic clock.
static void alignClock(Trace &Result) {
  std::vector<std::vector<ClockOffset>> Bursts = findBursts(Result);
  if (Bursts.empty())
    refuse("the trace has no clock events");
  ClockOffset First = findTruest(Bursts.front());
  ClockOffset Last = Bursts.size() > 1 ? findTruest(Bursts.back()) : First;
  __int128_t DriftNs = __int128_t(Last.Ns) - First.Ns;
  __int128_t LengthNs = std::max<uint64_t>(Last.AtNs - First.AtNs, 1);
  // Events would change their order, and end before they start.
  if (DriftNs < -LengthNs)
    refuse("the trace's clock events go backwards");

  for (Line &L : Result.Lines)
    for (Event &E : L.Events)
      for (uint64_t *Ns : {&E.StartNs, &E.EndNs}) {
        __int128_t Old = *Ns;
        *Ns = clampTime(Old + First.Ns +
                        (DriftNs * (Old - First.AtNs) / LengthNs));
      }
}

static void readPlane(Trace &Result, std::string_view Plane) {
  std::string_view Name = findField(Plane, tag::PlaneName).Bytes;
  Names StatNames = readNames(Plane, tag::StatMetadata);
  if (Name == "/host:metadata")
    readPrograms(Result, Plane, StatNames);
  if (Name != "/host:CPU")
    return;
  Names EventNames = readNames(Plane, tag::EventMetadata);
  forEachWithTag(Plane, tag::Lines, [&](std::string_view Message) {
    Result.Lines.push_back(readLine(Message, EventNames, StatNames));
  });
}

Trace readTrace(std::string_view Serialised) {
  Trace Result;
  try {
    forEachWithTag(Serialised, tag::Planes,
                   [&](std::string_view Plane) { readPlane(Result, Plane); });
  } catch (const Malformed &Error) {
    refuse(Error.what());
  }
  alignClock(Result);
  return Result;
}

} // namespace jitscope::runtime::xla
