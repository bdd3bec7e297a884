//===- ExportCommand.h - jitscope export ------------------------*- C++ -*-===//

#ifndef JITSCOPE_CLI_EXPORTCOMMAND_H
#define JITSCOPE_CLI_EXPORTCOMMAND_H

#include "absl/status/status.h"

#include <string>

namespace jitscope {

struct ExportOptions {
  std::string Format;
  /// "-" is standard output.
  std::string Output = "-";
};

absl::Status exportToFile(const std::string &Path,
                          const ExportOptions &Options);

} // namespace jitscope

#endif
