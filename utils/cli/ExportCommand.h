//===- ExportCommand.h - jitscope export ------------------------*- C++ -*-===//

#ifndef JITSCOPE_CLI_EXPORTCOMMAND_H
#define JITSCOPE_CLI_EXPORTCOMMAND_H

#include "analysis/Analysis.h"

#include "absl/status/status.h"

#include <string>

namespace jitscope {

struct ExportOptions {
  std::string Format;
  /// "-" is standard output.
  std::string Output = "-";
  Viewpoint Asked;
};

/// For help and for errors.
std::string listExportFormats();

absl::Status writeExport(const Profile &P, const ExportOptions &Options);

absl::Status exportToFile(const std::string &Path,
                          const ExportOptions &Options);

absl::Status mergeToFile(const std::vector<std::string> &Paths,
                         const std::string &Output);

} // namespace jitscope

#endif
