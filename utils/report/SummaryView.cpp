//===- SummaryView.cpp - The run on one screen ----------------------------===//

#include "profile/FunctionTotals.h"
#include "profile/WallTime.h"
#include "report/Units.h"
#include "report/Views.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

#include <algorithm>
#include <cmath>

namespace jitscope {

static constexpr size_t ScreenWidth = 80;

static std::string getCommand(const Profile &P) {
  const auto &Properties = P.Processes.front().Properties;
  auto Found = Properties.find("command");
  return Found == Properties.end() ? "" : Found->second;
}

Table makeSummaryTable(const Profile &P) {
  WallTime Time = computeWallTime(P);
  return {.Fields = {"command", "wall_ns", "compile_ns", "jitted_ns",
                     "other_ns", "estimated", "background_threads",
                     "background_compile_ns", "background_jitted_ns"},
          .Rows = {{{orNull(getCommand(P)), Time.WallNs, Time.Main.CompileNs,
                     Time.Main.JittedNs, Time.OtherNs,
                     Time.Main.IsEstimated || Time.Background.IsEstimated,
                     Time.BackgroundThreads, Time.Background.CompileNs,
                     Time.Background.JittedNs}}},
          .DefaultSort = "wall_ns"};
}

static std::string describeCompilations(const Profile &P) {
  uint64_t Compiled = 0;
  uint64_t Loaded = 0;
  bool ForProbes = false;
  for (const Thread &T : P.Threads)
    ForProbes |= std::ranges::count(T.Compilations, "again, for probes",
                                    &Compilation::Part) > 0;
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

static std::string formatMarked(uint64_t Ns, bool IsEstimated) {
  return (IsEstimated ? "~" : "") + formatDuration(Ns);
}

bool writeWallTime(std::ostream &Out, const Profile &P, Palette Colours) {
  WallTime Time = computeWallTime(P);
  std::string Title = "Wall time " + formatDuration(Time.WallNs);
  std::string Command = escapeControls(getCommand(P));
  Out << Colours.paint(Style::Bold, Title);
  if (!Command.empty())
    Out << shorten(": " + Command, ScreenWidth - Title.size());
  Out << '\n';

  auto WriteShare = [&](const char *Label, uint64_t Ns, bool IsEstimated,
                        const std::string &Note) {
    constexpr size_t BarWidth = 20;
    size_t Filled =
        Ns ? std::lround(double(Ns) / double(Time.WallNs) * BarWidth) : 0;
    Filled = std::min(Filled, BarWidth);
    Out << absl::StrFormat("  %-15s %9s %6s  ", Label,
                           formatMarked(Ns, IsEstimated),
                           formatShare(Ns, Time.WallNs))
        << Colours.paint(Style::Cyan, std::string(Filled, '#'))
        << Colours.paint(Style::Faint, std::string(BarWidth - Filled, '.'))
        << (Note.empty() ? "" : "  ") << Note << '\n';
  };
  WriteShare("compiling", Time.Main.CompileNs, false, describeCompilations(P));
  WriteShare("jitted code", Time.Main.JittedNs, Time.Main.IsEstimated, "");
  WriteShare("everything else", Time.OtherNs, Time.Main.IsEstimated, "");

  const BusyTime &Background = Time.Background;
  if (Time.BackgroundThreads) {
    Out << "  meanwhile, in "
        << formatCount(Time.BackgroundThreads, "other thread") << ": "
        << formatMarked(Background.JittedNs, Background.IsEstimated)
        << " of jitted code";
    if (Background.CompileNs)
      Out << ", " << formatDuration(Background.CompileNs) << " compiling";
    Out << '\n';
  }
  return Time.Main.IsEstimated || Background.IsEstimated;
}

void writeSkipped(std::ostream &Out, const Profile &P) {
  Catalog Functions(P, Grouping::ByFunction);
  std::vector<std::string> Names;
  // A small function that only Python calls has figures of its own.
  for (const FunctionTotal &Total : computeFunctionTotals(P, Functions))
    if (!Total.CallsAreComplete)
      Names.push_back(
          escapeControls(Functions.getSubjects()[Total.Subject].Name));
  if (!Names.empty())
    Out << shorten(absl::StrCat(formatCount(Names.size()),
                                " skipped, with their time in their callers: ",
                                absl::StrJoin(Names, ", ")),
                   ScreenWidth)
        << '\n';
}

} // namespace jitscope
