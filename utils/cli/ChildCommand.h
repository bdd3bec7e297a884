//===- ChildCommand.h - A command that stands in for its child --*- C++ -*-===//

#ifndef JITSCOPE_CLI_CHILDCOMMAND_H
#define JITSCOPE_CLI_CHILDCOMMAND_H

#include "Program.h"

#include <functional>

namespace jitscope {

/// Runs \p Command as a child, passes on the signals that are sent to this
/// process, and calls \p EveryFewSeconds meanwhile. Returns what waitpid says.
absl::StatusOr<int> runAsChild(const Program &Command,
                               const std::function<void()> &EveryFewSeconds);

/// Ends this process with the same exit status, or by the same signal.
[[noreturn]] void endLikeChild(int WaitStatus);

} // namespace jitscope

#endif
