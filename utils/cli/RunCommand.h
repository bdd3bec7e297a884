//===- RunCommand.h - jitscope run ------------------------------*- C++ -*-===//

#ifndef JITSCOPE_CLI_RUNCOMMAND_H
#define JITSCOPE_CLI_RUNCOMMAND_H

#include "schema/Option.h"

#include "absl/status/status.h"

#include <map>
#include <string>
#include <vector>

namespace jitscope {

struct RunOptions {
  std::string Output = "profile.jitscope";
  /// Where to write HTML, if anywhere.
  std::string Page;
  /// The values of each option of the table. A flag that is on has one, which
  /// is empty.
  std::map<const Option *, std::vector<std::string>> Given;
  std::string Entry;
  bool Quiet = false;
  /// A script, a file of IR, or "-m" and a module, and then the program's own
  /// arguments.
  std::vector<std::string> Program;
  /// All of it, as main received it.
  char **CommandLine = nullptr;
};

/// Replaces this process with the program. Returns only if that fails.
absl::Status runProgram(const RunOptions &Options);

} // namespace jitscope

#endif
