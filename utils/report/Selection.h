//===- Selection.h - Which rows to show, in which order ---------*- C++ -*-===//

#ifndef JITSCOPE_REPORT_SELECTION_H
#define JITSCOPE_REPORT_SELECTION_H

#include "report/Table.h"

#include "absl/status/statusor.h"

namespace jitscope {

struct Selection {
  /// A field, with or without its "_ns". Empty for the view's default.
  std::string Sort;
  std::optional<size_t> Top;
  /// A glob on the name. Empty to keep all.
  std::string Filter;
};

/// An empty glob matches everything.
bool matchesGlob(const std::string &Name, const std::string &Glob);

struct SelectedRows {
  std::vector<size_t> Indices;
  /// Rows that match the filter but are beyond the top.
  size_t Omitted = 0;
};

/// Children follow their parents, unless a sort is asked for. \p ForIndenting
/// keeps them there even then, and adds the ancestors of the rows selected.
absl::StatusOr<SelectedRows> selectRows(const Table &T, const Selection &Wanted,
                                        bool ForIndenting);

} // namespace jitscope

#endif
