//===- OutputFile.h - Writing a command's result ----------------*- C++ -*-===//

#ifndef JITSCOPE_CLI_OUTPUTFILE_H
#define JITSCOPE_CLI_OUTPUTFILE_H

#include "absl/status/status.h"

#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace jitscope {

/// "-" is standard output. On failure, an earlier file is left whole.
absl::Status
writeOutput(const std::string &Path,
            const std::function<absl::Status(std::ostream &)> &Write);

/// Whether it would replace one of \p Inputs.
absl::Status checkNotInput(const std::string &Path, const std::string &What,
                           const std::vector<std::string> &Inputs);

} // namespace jitscope

#endif
