//===- ProfileWriter.cpp - The profile file's contents --------------------===//

#include "runtime/format/ProfileWriter.h"
#include "runtime/format/JsonLine.h"
#include "runtime/format/LineWriter.h"
#include "runtime/format/SpanRecords.h"
#include "runtime/os/Clock.h"
#include "runtime/support/Roles.h"

#include <algorithm>
#include <sys/utsname.h>

namespace jitscope::runtime {

static constexpr uint64_t FormatVersion = 1;

static std::string_view getRoleName(uint32_t Role) {
  constexpr std::pair<uint32_t, std::string_view> Names[] = {
      {JITSCOPE_ROLE_ENTRY, "entry"},
      {JITSCOPE_ROLE_LOOP, "loop"},
      {JITSCOPE_ROLE_INTERNAL, "internal"},
      {JITSCOPE_ROLE_MODULE, "module"},
      {JITSCOPE_ROLE_LAUNCHER, "launcher"},
      {JITSCOPE_ROLE_DISPATCH, "dispatch"},
      {JITSCOPE_ROLE_REGION, "region"},
      {JITSCOPE_ROLE_GIL_WAIT, "gil_wait"},
      {PhaseRole, "phase"},
      {CollectorRole, "collector"},
      {PythonRole, "python"},
      {ProgramRole, "program"},
      {ScopeRole, "scope"},
      {KernelRole, "kernel"},
      {LaunchRole, "launch"},
      {PassRole, "pass"}};
  for (auto [Known, Name] : Names)
    if (Role == Known)
      return Name;
  return "body";
}

static std::string_view getCacheName(int Cache) {
  switch (Cache) {
  case JITSCOPE_CACHE_HIT:
    return "hit";
  case JITSCOPE_CACHE_MISS:
    return "miss";
  case JITSCOPE_CACHE_UNCACHEABLE:
    return "uncacheable";
  default:
    return "off";
  }
}

static void writeProcess(std::string &Out, const ProcessSnapshot &Snapshot) {
  utsname System{};
  uname(&System);
  JsonLine Line = beginRecord(Out, "process");
  Line.number("pid", Snapshot.SystemId)
      .text("host", System.nodename)
      .number("start_ns", Snapshot.StartNs)
      .number("start_unix_ns", Snapshot.StartUnixNs)
      .number("wall_ns", Snapshot.WallNs)
      .number("lost_calls", Snapshot.LostCalls)
      .number("adding_nodes_ns", Snapshot.AddingNodesNs)
      .text("clock", HardwareClocks::hasSteadyTicks() ? "ticks" : "monotonic")
      .flag("sampled_lines", Snapshot.LineModes & JITSCOPE_SAMPLE_LINES)
      .flag("counted_lines", Snapshot.LineModes & JITSCOPE_COUNT_LINES)
      .flag("timed_gil_waits", true)
      .number("counted_ps", Snapshot.Costs.Counted)
      .number("called_ps", Snapshot.Costs.Called)
      .number("recursive_ps", Snapshot.Costs.Recursive)
      .number("unlowered_ps", Snapshot.Costs.Unlowered)
      .number("timed_ps", Snapshot.Costs.Timed)
      .number("block_ps", Snapshot.Costs.Block)
      .optionalText("incomplete", Snapshot.Cause)
      .optionalNumber("timeline_bytes", Snapshot.TimelineBytes)
      .optionalNumber("tracing_ns", Snapshot.TracingNs)
      .optionalNumber("traced_event_ns", Snapshot.TracedEventNs)
      .beginObject("properties");
  for (const auto &[Key, Value] : Snapshot.Properties)
    Line.text(Key, Value);
  Line.endObject().end();
}

static void writeFunction(std::string &Out, size_t Id, const Function &F) {
  beginRecord(Out, "function")
      .number("id", Id)
      .text("name", F.Name)
      .optionalText("signature", F.Signature)
      .optionalText("symbol", F.Symbol)
      .optionalText("file", F.File)
      .number("line", F.Line)
      .text("role", getRoleName(F.Role))
      .optionalText("skipped", F.Skipped)
      .flag("called_directly", F.CalledDirectly)
      .end();
}

static BlockCounts sumOverThreads(const ProcessSnapshot &Snapshot) {
  BlockCounts Sums;
  for (const ThreadSnapshot &T : Snapshot.Threads)
    for (const auto &[Id, Counts] : T.Blocks) {
      std::vector<uint64_t> &Sum = Sums[Id];
      Sum.resize(Counts.size());
      std::ranges::transform(Sum, Counts, Sum.begin(), std::plus());
    }
  return Sums;
}

static void writeBlocks(std::string &Out, const ProcessSnapshot &Snapshot,
                        const BlockCounts &Sums) {
  for (const auto &[Id, Counts] : Sums) {
    const ControlFlow &Shape = Snapshot.Blocks.at(Id);
    if (Shape.isOfLines() ||
        std::ranges::count(Counts, 0) == std::ssize(Counts))
      continue;
    for (size_t I = 0; I < Counts.size(); ++I)
      beginRecord(Out, "block")
          .number("function", Shape.Function)
          .number("shape", Id)
          .number("index", I)
          .text("name", Shape.Blocks[I].Name)
          .optionalText("file", Shape.Blocks[I].File)
          .number("line", Shape.Blocks[I].Line)
          .number("count", Counts[I])
          .end();
  }
}

static void writeNode(std::string &Out, size_t Id, const NodeSnapshot &N,
                      bool IsOpen) {
  JsonLine Line = beginRecord(Out, "node");
  Line.number("id", Id);
  if (N.Parent)
    Line.number("parent", *N.Parent)
        .number("function", N.Function)
        .number("calls", N.Calls)
        .number("timed_calls", N.TimedCalls);
  if (N.Target != Id)
    Line.number("folds_into", N.Target);
  Line.optionalNumber("exact_ns", N.ExactNs)
      .optionalNumber("shared_ns", N.SharedNs)
      .optionalNumber("launcher", N.Launcher)
      .optionalNumber("serves", N.Serves)
      .flag("estimated", N.IsEstimated)
      .flag("open", IsOpen);
  constexpr std::string_view ExtraNames[Extra::Count] = {
      "dispatch_ns", "allocations",  "allocated_bytes", "work_ns",
      "busiest_ns",  "imbalance_ns", "lent_ns"};
  for (size_t I = 0; I < Extra::Count; ++I)
    Line.optionalNumber(ExtraNames[I], N.Extras[I]);
  Line.end();
}

static void writePhases(JsonLine &Line, std::string_view Key,
                        const std::vector<Compilation::Phase> &Phases) {
  Line.beginObject(Key);
  for (const Compilation::Phase &Phase : Phases)
    Line.number(Phase.Name, Phase.SelfNs);
  Line.endObject();
}

static void writeCompilation(std::string &Out, size_t Id, const Compilation &C,
                             uint64_t OriginNs) {
  JsonLine Line = beginRecord(Out, "compilation");
  Line.number("id", Id)
      .number("function", C.Function)
      .optionalText("part", C.Part)
      .number("start_ns", minusOrZero(C.StartNs, OriginNs));
  if (C.Parent)
    Line.number("parent", *C.Parent);
  if (C.Result)
    Line.number("end_ns", minusOrZero(C.EndNs, OriginNs))
        .text("cache", getCacheName(C.Result->Cache))
        .optionalText("reason", C.Result->Reason)
        .optionalText("error", C.Result->Error);
  Line.flag("unfinished", !C.Result);
  writePhases(Line, "phases", C.Phases);
  if (!C.Passes.empty())
    writePhases(Line, "passes", C.Passes);
  Line.end();
}

static void writeThread(std::string &Out, const ThreadSnapshot &T, bool IsMain,
                        uint64_t OriginNs) {
  if (!IsMain && T.Nodes.empty() && T.Compilations.empty() && T.Spans.empty())
    return;
  beginRecord(Out, "thread")
      .number("tid", T.SystemId)
      .flag("main", IsMain)
      .number("missed_exits", T.MissedExits)
      .optionalNumber("dropped_outermost", T.Dropped.Outermost)
      .optionalNumber("dropped_inner", T.Dropped.Inner)
      .optionalNumber("dropped_activities", T.Dropped.Activities)
      .optionalNumber("overflow_calls", T.OverflowCalls)
      .optionalNumber("overlap_ns", T.OverlapNs)
      .end();
  for (size_t I = 0; I < T.Nodes.size(); ++I)
    writeNode(Out, I, T.Nodes[I], T.OpenNode == I);
  for (const auto &[Where, Total] : T.Samples)
    beginRecord(Out, "sample")
        .number("owner", Where.first)
        .number("node", Where.second)
        .number("count", Total.Count)
        .number("weight_ns", Total.WeightNs)
        .end();
  for (const auto &[Where, Total] : T.LineSamples)
    beginRecord(Out, "line_sample")
        .number("node", Where.first)
        .number("place", Where.second)
        .number("count", Total.Count)
        .number("weight_ns", Total.WeightNs)
        .end();
  for (size_t I = 0; I < T.Compilations.size(); ++I)
    writeCompilation(Out, I, T.Compilations[I], OriginNs);
  writeSpans(Out, T, OriginNs);
}

std::string formatProfile(const ProcessSnapshot &Snapshot) {
  constexpr size_t BytesPerNode = 128;
  size_t Bytes = 0;
  for (const ThreadSnapshot &T : Snapshot.Threads)
    Bytes += (T.Nodes.size() * BytesPerNode) + (T.Spans.size() * sizeof(Span));
  std::string Out;
  Out.reserve(Bytes);
  JsonLine(Out)
      .text("format", "jitscope")
      .number("version", FormatVersion)
      .text("producer", "jitscope " JITSCOPE_VERSION)
      .end();
  writeProcess(Out, Snapshot);
  for (const std::string &Warning : Snapshot.Warnings)
    beginRecord(Out, "warning").text("text", Warning).end();
  for (size_t I = 0; I < Snapshot.Functions.size(); ++I)
    writeFunction(Out, I, Snapshot.Functions[I]);
  BlockCounts Counts = sumOverThreads(Snapshot);
  writeBlocks(Out, Snapshot, Counts);
  writeLines(Out, Snapshot, Counts);
  for (size_t I = 0; I < Snapshot.Threads.size(); ++I)
    writeThread(Out, Snapshot.Threads[I], I == Snapshot.MainThread,
                Snapshot.StartNs);
  beginRecord(Out, "end").end();
  return Out;
}

} // namespace jitscope::runtime
