//===- Writers.h - A table as text, JSON or CSV -----------------*- C++ -*-===//

#ifndef JITSCOPE_REPORT_WRITERS_H
#define JITSCOPE_REPORT_WRITERS_H

#include "report/Table.h"
#include "report/Units.h"

#include <ostream>

namespace jitscope {

using RowIndices = std::vector<size_t>;

/// Cuts the last column so that lines fit \p MaxWidth, if given. Columns with
/// nothing in them are left out. Returns the longest mark of an estimate
/// that it used.
Mark writeText(std::ostream &Out, const Table &T, const RowIndices &Rows,
               Palette Colours, std::optional<size_t> MaxWidth = std::nullopt);

void writeJson(std::ostream &Out, const Table &T, const RowIndices &Rows,
               const std::string &View,
               const std::vector<std::string> &Warnings);

void writeCsv(std::ostream &Out, const Table &T, const RowIndices &Rows);

} // namespace jitscope

#endif
