//===- ExportCommand.cpp - jitscope export --------------------------------===//

#include "ExportCommand.h"

#include "export/Export.h"
#include "profile/Reader.h"
#include "profile/Warnings.h"
#include "report/Text.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace jitscope {

static absl::Status write(const std::string &Path,
                          const std::string &Contents) {
  std::ofstream File;
  if (Path != "-")
    File.open(Path, std::ios::binary);
  std::ostream &Out = Path == "-" ? std::cout : File;
  if (Out << Contents << std::flush)
    return absl::OkStatus();
  return absl::DataLossError("cannot write " +
                             (Path == "-" ? "to standard output" : Path) +
                             ": " + std::strerror(errno));
}

absl::Status exportToFile(const std::string &Path,
                          const ExportOptions &Options) {
  std::error_code Missing;
  if (std::filesystem::equivalent(Path, Options.Output, Missing))
    return absl::InvalidArgumentError("the export would overwrite " + Path);
  absl::StatusOr<Profile> P = loadProfile(Path);
  if (!P.ok())
    return P.status();
  absl::StatusOr<std::string> Contents = exportProfile(*P, Options.Format);
  if (!Contents.ok())
    return Contents.status();
  for (const std::string &Warning : collectWarnings(*P))
    std::cerr << "warning: " << escapeControls(Warning) << '\n';
  return write(Options.Output, *Contents);
}

} // namespace jitscope
