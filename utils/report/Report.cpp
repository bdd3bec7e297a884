//===- Report.cpp - One view of a profile, in one format ------------------===//

#include "report/Report.h"
#include "analysis/Warnings.h"
#include "profile/Parts.h"
#include "report/Views.h"
#include "report/Writers.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include <algorithm>

namespace jitscope {

namespace {
struct View {
  const char *Name;
  Table (*MakeTable)(Analysis &);
  const char *WhenEmpty;
};
} // namespace

static constexpr const char *NothingRan = "No probed function ran.";

static Table makeLinesView(Analysis &A) { return makeLinesTable(A); }

static constexpr View Views[] = {
    {"summary", makeSummaryTable, NothingRan},
    {"functions",
     [](Analysis &A) { return makeFunctionsTable(A, Grouping::ByFunction); },
     NothingRan},
    {"signatures",
     [](Analysis &A) { return makeFunctionsTable(A, Grouping::BySignature); },
     NothingRan},
    {"tree",
     [](Analysis &A) { return makeTreeTable(A, Grouping::BySignature); },
     NothingRan},
    {"compilations", makeCompilationsTable, "Nothing was compiled."},
    {"parallel", makeParallelTable, "No parallel loop ran."},
    {"gaps", makeGapsTable, "No call followed another."},
    {"findings", makeFindingsTable, "Nothing stands out."},
    {"lines", makeLinesView,
     "No line was sampled or counted. Use --lines or --coverage; IR needs line "
     "tables."},
    {"blocks", makeBlocksTable,
     "No block was counted. Use --blocks, or the pass option blocks."},
};

std::string listViews() {
  return absl::StrJoin(Views, ", ",
                       [](std::string *Out, const View &V) { *Out += V.Name; });
}

static std::string explainMarks(Mark Longest) {
  return absl::StrCat("~ marks an estimated time",
                      Longest == Mark::FewSamples ? ", ~~ one from few samples"
                                                  : "",
                      ". Call counts are exact.");
}

static absl::Status writeForPeople(std::ostream &Out, Analysis &A,
                                   const View &V,
                                   const ReportOptions &Options) {
  // With these, the summary fits 24 lines of 80 columns.
  constexpr size_t SummaryRows = 11;
  constexpr size_t SummaryWidth = 80;
  bool IsSummary = V.MakeTable == makeSummaryTable;
  Palette Colours = Options.Colours;

  Selection Wanted = Options.Rows;
  std::vector<std::string> Findings;
  if (IsSummary) {
    Findings = summariseFindings(A, Colours);
    Wanted.Top = Wanted.Top.value_or(SummaryRows - Findings.size() -
                                     size_t(A.getProfile().hasTimeline()));
  }
  // Every run ends in a summary, which must not make rows for a whole tree.
  bool NeedsAllRows =
      !Wanted.Sort.empty() || !Wanted.Filter.empty() || Wanted.Top == 0;
  Table T = IsSummary ? makeTreeTable(A, Grouping::ByFunction,
                                      NeedsAllRows ? std::nullopt : Wanted.Top)
                      : V.MakeTable(A);
  absl::StatusOr<SelectedRows> Rows =
      selectRows(T, Wanted, /*ForIndenting=*/true);
  if (!Rows.ok())
    return Rows.status();
  if (IsSummary)
    Rows->Omitted += A.getTree(Grouping::ByFunction).size() - T.Rows.size();

  Mark Longest = Mark::Measured;
  if (IsSummary) {
    Longest = writeWallTime(Out, A, Colours);
    Out << '\n';
  }
  if (T.Rows.empty())
    Out << V.WhenEmpty << '\n';
  else if (!Rows->Indices.empty() && V.MakeTable == makeLinesView &&
           !Wanted.Top && Wanted.Sort.empty())
    Longest = writeListings(Out, A, Wanted.Filter, Colours);
  else if (!Rows->Indices.empty())
    Longest =
        std::max(Longest, writeText(Out, T, Rows->Indices, Colours,
                                    IsSummary ? std::optional(SummaryWidth)
                                              : std::nullopt));
  else if (Rows->Omitted == 0)
    Out << "No function's name matches the filter.\n";

  if (Rows->Omitted)
    Out << Colours.paint(Style::Faint,
                         "  and " + formatCount(Rows->Omitted, "more row"))
        << '\n';
  if (!T.Footnote.empty() && !Rows->Indices.empty())
    Out << Colours.paint(Style::Faint, T.Footnote) << '\n';
  if (Longest != Mark::Measured)
    Out << Colours.paint(Style::Faint, explainMarks(Longest)) << '\n';
  if (IsSummary) {
    writeSkipped(Out, A);
    writeOverhead(Out, A);
  }
  if (IsSummary || V.MakeTable == makeGapsTable)
    writeTimelineUse(Out, A);
  for (const std::string &Line : Findings)
    Out << Line << '\n';
  return absl::OkStatus();
}

static std::string describePart(const Process &Owner, const Thread *Only) {
  std::string Text = absl::StrCat("Process ", Owner.SystemId, " on ",
                                  escapeControls(Owner.Host));
  if (Only)
    absl::StrAppend(&Text, Only->SystemId
                               ? absl::StrCat(", thread ", Only->SystemId)
                               : ", other threads");
  return Text;
}

/// Adds the rows selected from \p Part, which then say whose they are.
static absl::Status appendPart(Table &Whole, RowIndices &Shown, Table Part,
                               const Selection &Wanted, const Process &Owner,
                               const Thread *Only) {
  absl::StatusOr<SelectedRows> Rows =
      selectRows(Part, Wanted, /*ForIndenting=*/false);
  if (!Rows.ok())
    return Rows.status();
  size_t First = Whole.Rows.size();
  for (size_t I : Rows->Indices)
    Shown.push_back(First + I);
  Whole.Fields = Part.Fields;
  Whole.Fields.insert(Whole.Fields.end(), {"host", "process", "thread"});
  for (Row &R : Part.Rows) {
    R.Cells.insert(R.Cells.end(), {Owner.Host, Owner.SystemId,
                                   orNull(Only ? Only->SystemId : 0)});
    if (R.Parent)
      *R.Parent += First;
    Whole.Rows.push_back(std::move(R));
  }
  return absl::OkStatus();
}

static absl::Status writeParts(std::ostream &Out, std::ostream &Aside,
                               const Profile &P, const View &V,
                               const ReportOptions &Options) {
  bool ByThread = Options.Split == "thread";
  if (!ByThread && Options.Split != "process")
    return absl::InvalidArgumentError("cannot split by '" + Options.Split +
                                      "', only by process or thread");
  if (ByThread && V.MakeTable == makeBlocksTable)
    return absl::InvalidArgumentError(
        "blocks are counted by process, not by thread");

  Table Whole;
  RowIndices Shown;
  absl::Status Result;
  forEachPart(
      P, ByThread,
      [&](const Profile &Part, const Process &Owner, const Thread *Only) {
        Analysis A(Part);
        if (Result.ok() && Options.Format != "text") {
          Result = appendPart(Whole, Shown, V.MakeTable(A), Options.Rows, Owner,
                              Only);
        } else if (Result.ok()) {
          Out << Options.Colours.paint(Style::Bold, describePart(Owner, Only))
              << '\n';
          Result = writeForPeople(Out, A, V, Options);
          Out << '\n';
        }
      });
  if (!Result.ok() || Options.Format == "text")
    return Result;
  return writeForPrograms(Out, Aside, Whole, Shown, Options.Format, V.Name,
                          collectWarnings(P));
}

absl::Status writeReport(std::ostream &Out, std::ostream &Aside,
                         const Profile &P, const ReportOptions &Options) {
  const View *V = std::ranges::find(Views, Options.View, &View::Name);
  if (V == std::end(Views))
    return absl::InvalidArgumentError("no view is called '" + Options.View +
                                      "'; the views are " + listViews());
  if (V->MakeTable == makeGapsTable && !P.hasTimeline())
    return absl::FailedPreconditionError(
        "the profile has no timeline; record it with --timeline");
  Analysis A(P);
  if (Options.Format == "text") {
    absl::Status Written = Options.Split.empty()
                               ? writeForPeople(Out, A, *V, Options)
                               : writeParts(Out, Aside, P, *V, Options);
    if (Written.ok())
      writeWarnings(Out, collectWarnings(P), Options.Colours);
    return Written;
  }
  if (!Options.Split.empty())
    return writeParts(Out, Aside, P, *V, Options);
  Table T = V->MakeTable(A);
  absl::StatusOr<SelectedRows> Rows =
      selectRows(T, Options.Rows, /*ForIndenting=*/false);
  if (!Rows.ok())
    return Rows.status();
  return writeForPrograms(Out, Aside, T, Rows->Indices, Options.Format, V->Name,
                          collectWarnings(P));
}

} // namespace jitscope
