//===- Html.h - One page that holds everything ------------------*- C++ -*-===//

#ifndef JITSCOPE_PAGE_HTML_H
#define JITSCOPE_PAGE_HTML_H

#include "analysis/Analysis.h"

#include "absl/status/statusor.h"

namespace jitscope {

/// Returns the contents of the file.
absl::StatusOr<std::string> exportHtml(Analysis &A);

} // namespace jitscope

#endif
