//===- Exporters.h - Other tools' formats -----------------------*- C++ -*-===//

#ifndef JITSCOPE_EXPORT_EXPORTERS_H
#define JITSCOPE_EXPORT_EXPORTERS_H

#include "analysis/Analysis.h"

#include "absl/status/statusor.h"

namespace jitscope {

#define EXPORTER(Name, ...)                                                    \
  absl::StatusOr<std::string> export##Name(Analysis &A);
#include "export/Exporters.def"

struct Exporter {
  const char *Format;
  absl::StatusOr<std::string> (*Export)(Analysis &);
  /// It must not be written to a terminal.
  bool IsBinary;
};

inline constexpr Exporter Exporters[] = {
#define EXPORTER(Name, Format, IsBinary) {Format, export##Name, IsBinary},
#include "export/Exporters.def"
};

} // namespace jitscope

#endif
