//===- ForPeople.h - A view as text, with its notes -------------*- C++ -*-===//

#ifndef JITSCOPE_REPORT_FORPEOPLE_H
#define JITSCOPE_REPORT_FORPEOPLE_H

#include "report/Views.h"
#include "text/Units.h"

namespace jitscope {

/// The view's own text if it has one, and otherwise writeTable.
absl::Status writeForPeople(std::ostream &Out, Analysis &A, const View &V,
                            const Selection &Wanted, Palette Colours);

absl::Status writeTable(std::ostream &Out, Analysis &A, const View &V,
                        const Selection &Wanted, Palette Colours);

/// Writes the rows, or why there are none, and then the notes that they need.
/// \p WriteRows writes at least one row. It and \p Above give the longest mark
/// of an estimate, in those rows and in what has been written before.
void writeRowsAndNotes(std::ostream &Out, const View &V, const Table &T,
                       const SelectedRows &Rows, Palette Colours,
                       const std::function<Mark()> &WriteRows,
                       Mark Above = Mark::Measured);

/// For a view with sentences in its rows. Writes each row as a line of the
/// table, with the paragraphs that \p Describe gives wrapped under it.
absl::Status writeWithParagraphs(
    std::ostream &Out, Analysis &A, const View &V, const Selection &Wanted,
    Palette Colours,
    const std::function<std::vector<std::string>(const RowView &)> &Describe);

/// One line on how many calls the timeline has, if there is one.
void writeTimelineUse(std::ostream &Out, Analysis &A);

} // namespace jitscope

#endif
