//===- SummaryView.cpp - The run on one screen ----------------------------===//

#include "analysis/Warnings.h"
#include "analysis/timeline/TimelineTotals.h"
#include "analysis/tree/Overhead.h"
#include "findings/Rules.h"
#include "report/ForPeople.h"
#include "report/Views.h"
#include "report/Writers.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

#include <algorithm>
#include <cmath>

namespace jitscope {

static constexpr size_t ScreenWidth = 80;

static std::string getCommand(const Profile &P) {
  return P.Processes.front().getProperty("command");
}

static Mark getMark(const BusyTime &Busy) {
  return toMark(Busy.IsEstimated, Busy.Sampled.isThin(Busy.JittedNs));
}

static Table makeSummaryTable(Analysis &A) {
  const Profile &P = A.getProfile();
  const WallTime &Time = A.getWallTime();
  Mark Sureness = std::max(getMark(Time.Main), getMark(Time.Background));
  std::optional<Overhead> Cost = estimateOverhead(P, A.getForest());
  TimelineTotals Timeline = computeTimelineTotals(P);
  auto IfTimeline = [&](uint64_t Value) {
    return P.hasTimeline() ? Cell(Value) : Cell();
  };
  return {
      .Fields = {"command", "wall_ns", "compile_ns", "jitted_ns", "other_ns",
                 "estimated", "few_samples", "background_threads",
                 "background_compile_ns", "background_jitted_ns", "overhead_ns",
                 "probe_overhead_ns", "compile_overhead_ns", "timeline_bytes",
                 "timeline_calls", "timeline_dropped", "timeline_untimed",
                 "processes", "incomplete"},
      .Rows = {{{orNull(getCommand(P)), Time.WallNs, Time.Main.CompileNs,
                 Time.Main.JittedNs, Time.OtherNs, Sureness != Mark::Measured,
                 Sureness == Mark::FewSamples, Time.BackgroundThreads,
                 Time.Background.CompileNs, Time.Background.JittedNs,
                 Cost ? Cell(Cost->ProbeNs + Cost->CompileNs + Cost->TracingNs)
                      : Cell(),
                 Cost ? Cell(Cost->ProbeNs) : Cell(),
                 Cost ? Cell(Cost->CompileNs) : Cell(),
                 IfTimeline(P.getTimelineBytes()), IfTimeline(Timeline.Kept),
                 IfTimeline(Timeline.Dropped), IfTimeline(Timeline.Untimed),
                 uint64_t(P.Processes.size()), !describeEarlyEnds(P).empty()}}},
      .DefaultSort = "wall_ns"};
}

static std::string describeCompilations(const Profile &P) {
  uint64_t Compiled = 0;
  uint64_t Loaded = 0;
  bool ForProbes = false;
  for (const Thread &T : P.Threads)
    ForProbes |= std::ranges::any_of(T.Compilations, [](const Compilation &C) {
      return C.Part.has(Code::AgainForProbes);
    });
  for (const Thread &T : P.Threads)
    for (const Compilation &C : T.Compilations)
      if (C.Part.empty() && C.Error.empty() &&
          P.Functions[C.Function].Kind != Role::Internal)
        ++(C.Cache == "hit" ? Loaded : Compiled);

  std::vector<std::string> Parts;
  if (Compiled)
    Parts.push_back(formatCount(Compiled) + " compiled");
  if (Loaded)
    Parts.push_back(formatCount(Loaded) + " from cache");
  if (ForProbes)
    return Parts.empty() ? "only to add probes" : "partly to add probes";
  return absl::StrJoin(Parts, ", ");
}

static std::string describeGilWaits(const BusyTime &Busy) {
  constexpr uint64_t LeastNs = 1'000'000;
  if (Busy.GilWaitNs < std::max(Busy.JittedNs / 10, LeastNs))
    return "";
  return formatShare(Busy.GilWaitNs, Busy.JittedNs) + " is GIL waits";
}

static Mark writeWallTime(std::ostream &Out, Analysis &A, Palette Colours) {
  const Profile &P = A.getProfile();
  const WallTime &Time = A.getWallTime();
  std::string Title = "Wall time " + formatDuration(Time.WallNs);
  std::string Command = escapeControls(getCommand(P));
  Out << Colours.paint(Style::Bold, Title);
  if (!Command.empty())
    Out << shorten(": " + Command, ScreenWidth - Title.size());
  Out << '\n';

  auto WriteShare = [&](const char *Label, uint64_t Ns, Mark Sureness,
                        const std::string &Note) {
    constexpr size_t BarWidth = 20;
    size_t Filled =
        Ns ? std::lround(double(Ns) / double(Time.WallNs) * BarWidth) : 0;
    Filled = std::min(Filled, BarWidth);
    Out << absl::StrFormat("  %-15s %9s %6s  ", Label,
                           formatDuration(Ns, Sureness),
                           formatShare(Ns, Time.WallNs))
        << Colours.paint(Style::Cyan, std::string(Filled, '#'))
        << Colours.paint(Style::Faint, std::string(BarWidth - Filled, '.'))
        << (Note.empty() ? "" : "  ") << Note << '\n';
  };
  WriteShare("compiling", Time.Main.CompileNs, Mark::Measured,
             describeCompilations(P));
  WriteShare("jitted code", Time.Main.JittedNs, getMark(Time.Main),
             describeGilWaits(Time.Main));
  WriteShare("everything else", Time.OtherNs, toMark(Time.Main.IsEstimated),
             "");

  const BusyTime &Background = Time.Background;
  if (Time.BackgroundThreads) {
    Out << (P.Processes.size() > 1 ? "  also, in " : "  meanwhile, in ")
        << formatCount(Time.BackgroundThreads, "other thread")
        << (P.Processes.size() > 1
                ? " of " + formatCount(P.Processes.size()) + " processes"
                : "")
        << ": " << formatDuration(Background.JittedNs, getMark(Background))
        << " of jitted code";
    if (Background.CompileNs)
      Out << ", " << formatDuration(Background.CompileNs) << " compiling";
    Out << '\n';
  }
  return std::max(getMark(Time.Main), getMark(Background));
}

/// What has no probe, and so is not in the tree.
static void writeSkipped(std::ostream &Out, Analysis &A) {
  std::vector<std::string> Names;
  bool AreSampled = true;
  // A small function that only Python calls has figures of its own.
  for (const FunctionTotal &Total : A.getTotals(Grouping::ByFunction))
    if (!Total.CallsAreComplete &&
        !hasTrait(A.getSubject(Grouping::ByFunction, Total.Subject).Kind,
                  RoleInfo::Imported)) {
      Names.push_back(escapeControls(
          A.getSubject(Grouping::ByFunction, Total.Subject).Name));
      AreSampled &= Total.Measured.allTook(Measure::LineTimes);
    }
  if (!Names.empty())
    Out << shorten(absl::StrCat(
                       formatCount(Names.size()),
                       AreSampled
                           ? " skipped, with sampled times and no counts: "
                           : " skipped, with their time in their callers: ",
                       absl::StrJoin(Names, ", ")),
                   ScreenWidth)
        << '\n';
}

static void writeOverhead(std::ostream &Out, Analysis &A) {
  std::optional<Overhead> Cost =
      estimateOverhead(A.getProfile(), A.getForest());
  if (Cost && Cost->TracingNs)
    Out << "Estimated overhead of XLA's tracer: "
        << formatDuration(Cost->TracingNs) << '\n';
  if (!Cost || !(Cost->ProbeNs || Cost->CompileNs))
    return;
  Out << "Estimated overhead: " << formatDuration(Cost->ProbeNs)
      << " in probes";
  // In a very short run, most of it falls just outside the outermost calls.
  constexpr uint64_t ShortRunNs = 5'000'000;
  if (Cost->ProbeNs < Cost->JittedThreadNs)
    Out << " (" << formatShare(Cost->ProbeNs, Cost->JittedThreadNs)
        << " of jitted time)";
  else if (Cost->ProbeNs > ShortRunNs)
    Out << " (most of jitted time)";
  if (Cost->CompileNs)
    Out << ", " << formatDuration(Cost->CompileNs) << " adding them";
  Out << '\n';
}

static std::vector<std::string> summariseFindings(Analysis &A,
                                                  Palette Colours) {
  constexpr size_t MaxShown = 3;
  std::vector<Finding> Found = findCosts(A);
  std::vector<std::string> Lines;
  for (size_t I = 0; I < std::min(Found.size(), MaxShown); ++I) {
    Lines.push_back(Colours.paint(
        Style::Yellow, "* " + escapeControls(Found[I].Problem) + "."));
    Lines.push_back("  " + escapeControls(Found[I].Advice));
  }
  if (Found.size() > MaxShown)
    Lines.push_back(absl::StrCat("* and ", Found.size() - MaxShown,
                                 " more: see --view findings"));
  return Lines;
}

static absl::Status writeSummary(std::ostream &Out, Analysis &A,
                                 const Selection &Asked, Palette Colours) {
  // With this many rows and findings, the summary fits 24 lines.
  constexpr size_t MaxLines = 11;
  std::vector<std::string> Advice = summariseFindings(A, Colours);
  Selection Wanted = Asked;
  Wanted.Top = Asked.Top.value_or(MaxLines - Advice.size() -
                                  size_t(A.getProfile().hasTimeline()));
  // Every run ends in a summary, which must not make rows for a whole tree.
  bool NeedsAllRows =
      !Wanted.Sort.empty() || !Wanted.Filter.empty() || Wanted.Top == 0;
  Table T = makeTreeTable(A, Grouping::ByFunction,
                          NeedsAllRows ? std::nullopt : Wanted.Top);
  absl::StatusOr<SelectedRows> Rows =
      selectRows(T, Wanted, /*ForIndenting=*/true);
  if (!Rows.ok())
    return Rows.status();
  Rows->Omitted += A.getTree(Grouping::ByFunction).size() - T.Rows.size();

  Mark Longest = writeWallTime(Out, A, Colours);
  Out << '\n';
  writeRowsAndNotes(
      Out, SummaryView, T, *Rows, Colours,
      [&] { return writeText(Out, T, Rows->Indices, Colours, ScreenWidth); },
      Longest);
  writeSkipped(Out, A);
  writeOverhead(Out, A);
  writeTimelineUse(Out, A);
  for (const std::string &Line : Advice)
    Out << Line << '\n';
  return absl::OkStatus();
}

constexpr View SummaryView = {
    .Name = "summary",
    .Description = "where the wall time went, and the top of the tree",
    .MakeTable = makeSummaryTable,
    .WriteText = writeSummary};

} // namespace jitscope
