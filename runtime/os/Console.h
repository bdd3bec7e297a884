//===- Console.h - What jitscope says on standard error ---------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_CONSOLE_H
#define JITSCOPE_RUNTIME_CONSOLE_H

#include "runtime/os/Stream.h"

#include <initializer_list>
#include <string>
#include <unistd.h>

namespace jitscope::runtime {

/// Standard error, for as long as it leads where it did when this was made.
/// Nothing that is written here can fail the program or raise a signal.
class Console {
public:
  bool isOpen() const { return StandardError.isUnchanged(); }

  /// A signal handler may call this.
  void say(std::initializer_list<std::string_view> Texts) const;

  /// What became of a run's profile. \p Error is an errno value.
  void saySaved(const std::string &Path) const;
  void sayNotSaved(std::string_view Path, int Error) const;

  /// Has the jitscope command at \p Command print the summary of \p Profile,
  /// unless \p Quiet, and write its page to \p Page, unless that is empty.
  void conclude(const std::string &Command, std::string_view Profile,
                bool Quiet, const std::string &Page) const;

private:
  WatchedDescriptor StandardError{STDERR_FILENO};
};

} // namespace jitscope::runtime

#endif
