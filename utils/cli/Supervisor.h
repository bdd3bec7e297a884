//===- Supervisor.h - Profiling a command that is not our Python *- C++ -*-===//
//
// A shell script, "taskset python x.py" or "make" may start any number of
// Pythons, or none. So jitscope stays, as the command's parent. Each process
// that has jitscope in it keeps a profile in a private folder, as the child of
// a Python program does, and the parent joins them.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_CLI_SUPERVISOR_H
#define JITSCOPE_CLI_SUPERVISOR_H

#include "Program.h"

namespace jitscope {

/// With the paths' placeholders filled in.
struct RunOutputs {
  std::string Profile;
  /// As the user gave it, unless it had placeholders.
  std::string ShownProfile;
  std::string Page;
  bool Quiet = false;
};

/// Ends this process as the command ends. Returns only if that cannot start.
absl::Status supervise(const Program &Command, const RunOutputs &To);

} // namespace jitscope

#endif
