//===- Views.h - The ways to look at a profile ------------------*- C++ -*-===//

#ifndef JITSCOPE_REPORT_VIEWS_H
#define JITSCOPE_REPORT_VIEWS_H

#include "profile/Catalog.h"
#include "report/Table.h"

#include <ostream>

namespace jitscope {

Table makeFunctionsTable(const Profile &P, Grouping By);
Table makeTreeTable(const Profile &P, Grouping By);
Table makeCompilationsTable(const Profile &P);
Table makeBlocksTable(const Profile &P);
Table makeParallelTable(const Profile &P);
Table makeFindingsTable(const Profile &P);

/// One row: the summary for programs.
Table makeSummaryTable(const Profile &P);

/// The part of the summary for people that comes before the top of the tree.
/// Returns whether any figure carries the mark of an estimate.
bool writeWallTime(std::ostream &Out, const Profile &P, Palette Colours);

/// The part that comes after: what has no probe, and so is not in the tree.
void writeSkipped(std::ostream &Out, const Profile &P);

/// The lines that end it.
std::vector<std::string> summariseFindings(const Profile &P, Palette Colours);

} // namespace jitscope

#endif
