//===- Exporters.h - One function for each format ---------------*- C++ -*-===//

#ifndef JITSCOPE_EXPORT_EXPORTERS_H
#define JITSCOPE_EXPORT_EXPORTERS_H

#include "analysis/Analysis.h"

#include "absl/status/statusor.h"

namespace jitscope {

absl::StatusOr<std::string> exportCallgrind(Analysis &A);
absl::StatusOr<std::string> exportChrome(Analysis &A);
absl::StatusOr<std::string> exportFolded(Analysis &A);
absl::StatusOr<std::string> exportHtml(Analysis &A);
absl::StatusOr<std::string> exportLcov(Analysis &A);
absl::StatusOr<std::string> exportPprof(Analysis &A);
absl::StatusOr<std::string> exportPstats(Analysis &A);

} // namespace jitscope

#endif
