//===- Table.h - What a view holds, before any format -----------*- C++ -*-===//

#ifndef JITSCOPE_REPORT_TABLE_H
#define JITSCOPE_REPORT_TABLE_H

#include "profile/Profile.h"
#include "text/Text.h"

#include <functional>
#include <string_view>
#include <variant>

namespace jitscope {

/// Stands for the names from the root down to this row. Storing them in every
/// row would take memory in proportion to the square of the depth.
struct PathFromRoot {};

using Cell = std::variant<std::monostate, bool, uint64_t, double, std::string,
                          Phases, PathFromRoot>;

/// Null for an empty text, and for 0.
Cell orNull(const std::string &Text);
Cell orNull(uint64_t Number);

struct Row {
  /// One for each of the table's fields.
  std::vector<Cell> Cells;
  /// An earlier row.
  std::optional<size_t> Parent;
};

struct Table;

/// Reads a row's cells by field name. Null reads as 0, false or empty.
struct RowView {
  const Table &Owner;
  size_t Index;

  const Cell &get(std::string_view Field) const;
  bool isNull(std::string_view Field) const;
  uint64_t getNumber(std::string_view Field) const;
  bool getFlag(std::string_view Field) const;
  std::string getText(std::string_view Field) const;
  std::vector<std::string> getPath() const;
};

/// A column of the text format, which may draw on several fields.
struct TextColumn {
  enum Alignment : uint8_t { Right, Left, Indented };

  std::string Heading;
  Alignment Align = Right;
  std::function<std::string(const RowView &)> Format;
  Style Paint = Style::Plain;
};

struct Table {
  std::optional<size_t> findField(std::string_view Name) const;

  /// The keys in JSON and the header in CSV.
  std::vector<std::string> Fields;
  std::vector<Row> Rows;
  std::string DefaultSort;
  std::vector<TextColumn> Layout;
  /// Follows the rows, in text.
  std::string Footnote;
  /// A sort keeps children under their parents in JSON and CSV too.
  bool IsAlwaysNested = false;
};

} // namespace jitscope

#endif
