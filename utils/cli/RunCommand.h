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
  /// A file, a command, "-m" and a module, or "-c" and code, and then the
  /// program's own arguments.
  std::vector<std::string> Program;
  /// All of it, as main received it.
  char **CommandLine = nullptr;
};

/// This process ends as the program does. Returns only if that cannot start.
absl::Status runProgram(const RunOptions &Options);

} // namespace jitscope

#endif
