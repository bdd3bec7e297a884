//===- Views.h - The ways to look at a profile ------------------*- C++ -*-===//

#ifndef JITSCOPE_REPORT_VIEWS_H
#define JITSCOPE_REPORT_VIEWS_H

#include "analysis/Analysis.h"
#include "report/Table.h"
#include "text/Units.h"

#include <ostream>

namespace jitscope {

Table makeFunctionsTable(Analysis &A, Grouping By);
/// With \p Top, has only that many rows: those with the largest totals.
Table makeTreeTable(Analysis &A, Grouping By,
                    std::optional<size_t> Top = std::nullopt);
Table makeCompilationsTable(Analysis &A);
Table makeBlocksTable(Analysis &A);
/// The whole source has the lines without figures too, and numbers its
/// listings.
Table makeLinesTable(Analysis &A, bool WithWholeSource = false);
Table makeParallelTable(Analysis &A);
Table makeGapsTable(Analysis &A);
Table makeFindingsTable(Analysis &A);

/// The lines view for people: each function's source, the slowest first.
/// Returns the longest mark of an estimate that it used.
Mark writeListings(std::ostream &Out, Analysis &A, const std::string &Filter,
                   Palette Colours);

/// One row: the summary for programs.
Table makeSummaryTable(Analysis &A);

/// The part of the summary for people that comes before the top of the tree.
/// Returns the longest mark of an estimate that it used.
Mark writeWallTime(std::ostream &Out, Analysis &A, Palette Colours);

/// The part that comes after: what has no probe, and so is not in the tree.
void writeSkipped(std::ostream &Out, Analysis &A);

void writeOverhead(std::ostream &Out, Analysis &A);

void writeTimelineUse(std::ostream &Out, Analysis &A);

/// The lines that end it.
std::vector<std::string> summariseFindings(Analysis &A, Palette Colours);

} // namespace jitscope

#endif
