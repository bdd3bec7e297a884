//===- Report.h - One view of a profile, in one format ----------*- C++ -*-===//

#ifndef JITSCOPE_REPORT_REPORT_H
#define JITSCOPE_REPORT_REPORT_H

#include "report/Selection.h"

#include <ostream>

namespace jitscope {

struct ReportOptions {
  std::string View = "summary";
  std::string Format = "text";
  Selection Rows;
  Palette Colours;
  /// Empty, "process" or "thread".
  std::string Split;
  bool Unfold = false;
};

/// "summary, functions, ...", for help and for errors.
std::string listViews();

/// A line on each, for help.
std::string describeViews();

/// Warnings are part of the text and of the JSON. CSV has no place for them, so
/// they then go to \p Aside.
absl::Status writeReport(std::ostream &Out, std::ostream &Aside,
                         const Profile &P, const ReportOptions &Options);

} // namespace jitscope

#endif
