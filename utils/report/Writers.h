//===- Writers.h - A table as text, JSON or CSV -----------------*- C++ -*-===//

#ifndef JITSCOPE_REPORT_WRITERS_H
#define JITSCOPE_REPORT_WRITERS_H

#include "report/Table.h"
#include "text/Units.h"

#include "absl/status/status.h"

#include <nlohmann/json_fwd.hpp>
#include <ostream>

namespace jitscope {

using RowIndices = std::vector<size_t>;

/// Cuts the last column so that lines fit \p MaxWidth, if given. Columns with
/// nothing in them are left out. Returns the longest mark of an estimate
/// that it used.
Mark writeText(std::ostream &Out, const Table &T, const RowIndices &Rows,
               Palette Colours, std::optional<size_t> MaxWidth = std::nullopt);

nlohmann::ordered_json toJson(const RowView &Source, size_t Field);

void writeJson(std::ostream &Out, const Table &T, const RowIndices &Rows,
               const std::string &View,
               const std::vector<std::string> &Warnings);

void writeCsv(std::ostream &Out, const Table &T, const RowIndices &Rows);

/// As JSON or CSV. CSV has no place for warnings, so they then go to \p Aside.
absl::Status writeForPrograms(std::ostream &Out, std::ostream &Aside,
                              const Table &T, const RowIndices &Rows,
                              const std::string &Format,
                              const std::string &View,
                              const std::vector<std::string> &Warnings);

void writeWarnings(std::ostream &Out, const std::vector<std::string> &Warnings,
                   Palette Colours);

} // namespace jitscope

#endif
