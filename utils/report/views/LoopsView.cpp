//===- LoopsView.cpp - Loops, and why they are slow -----------------------===//

#include "findings/causes/Reasons.h"
#include "report/Columns.h"
#include "report/ForPeople.h"
#include "schema/Obstacles.h"

#include <cmath>
#include <set>

namespace jitscope {

/// Such a loop may be hot, and have no sample of its own.
static bool callsAnyOf(const SourceLoop &Loop,
                       const std::set<std::string> &Names) {
  for (const LoopVersion &Version : Loop.Versions)
    for (const Obstacle &Each : Version.Compiled->Obstacles)
      if (Each.Kind == obstacle::NotInlined && Names.contains(Each.Name))
        return true;
  return false;
}

static Table makeLoopsTable(Analysis &A) {
  auto FormatTime = [](const RowView &R) {
    return formatDuration(R.getNumber("time_ns"),
                          toMark(true, R.getFlag("few_samples")));
  };
  auto FormatShare = [WholeNs =
                          A.getWallTime().getJittedNs()](const RowView &R) {
    return formatShare(R.getNumber("time_ns"), WholeNs);
  };
  auto FormatVector = [](const RowView &R) {
    return std::to_string(
               std::lround(100 * std::get<double>(R.get("vector_share")))) +
           "%";
  };
  Table T{.Fields = {"name", "signature", "file", "line", "time_ns", "samples",
                     "estimated", "few_samples", "vector_share", "reason",
                     "not_inlined", "made_of"},
          .DefaultSort = "time_ns",
          .Layout = {{"time", TextColumn::Right, FormatTime},
                     {"share", TextColumn::Right, FormatShare},
                     {"vector", TextColumn::Right, FormatVector},
                     makeLocationColumn(),
                     makeNameColumn(),
                     makeMadeOfColumn()}};
  std::set<std::string> Sampled;
  for (const SampledCode &Code : A.getAssembly())
    Sampled.insert(Code.Of->Name);
  for (const SourceLoop &Loop : A.getLoops()) {
    const Evidence &Time = Loop.Time;
    if (!Time.Samples && !callsAnyOf(Loop, Sampled))
      continue;
    const CompiledLoop &At = Loop.describe();
    T.Rows.push_back({{At.Name, At.Signature, At.File, At.Line, Time.SampledNs,
                       Time.Samples, true, Time.isThin(Time.SampledNs),
                       double(Loop.VectorSamples) /
                           double(std::max<uint64_t>(Time.Samples, 1)),
                       orNull(explainLoop(Loop)), orNull(listNotInlined(Loop)),
                       makeMadeOfCell(Loop.MadeOf, Time.SampledNs)}});
  }
  return T;
}

static std::vector<std::string> describe(const RowView &R) {
  std::vector<std::string> Paragraphs;
  if (!R.isNull("reason"))
    Paragraphs.push_back("Why: " + R.getText("reason") + ".");
  if (!R.isNull("not_inlined"))
    Paragraphs.push_back("Not inlined: " + R.getText("not_inlined") + ".");
  return Paragraphs;
}

static absl::Status writeLoops(std::ostream &Out, Analysis &A,
                               const Selection &Wanted, Palette Colours) {
  return writeWithParagraphs(Out, A, LoopsView, Wanted, Colours, describe);
}

constexpr View LoopsView = {
    .Name = "loops",
    .Description = "loops and why they are slow, after run --explain",
    .MakeTable = makeLoopsTable,
    .WhenEmpty = "No loop was explained. That takes run --explain, a run that "
                 "ends normally, and line tables in IR.",
    .WriteText = writeLoops};

} // namespace jitscope
