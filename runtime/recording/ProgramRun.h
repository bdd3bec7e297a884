//===- ProgramRun.h - The profile of a whole program ------------*- C++ -*-===//
//
// Every way to profile a program from start to end comes through here: Python
// and IR under "jitscope run", Python's children, and a program that is merely
// linked with the runtime.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_PROGRAMRUN_H
#define JITSCOPE_RUNTIME_PROGRAMRUN_H

#include "runtime/os/Console.h"
#include "runtime/recording/Recording.h"

#include <filesystem>

namespace jitscope::runtime::program {

struct Outputs {
  std::filesystem::path Profile;
  /// The same, as the user gave it.
  std::string ShownProfile;
  /// Empty if none was asked for.
  std::filesystem::path Page;
  /// The jitscope command, which makes the summary and the page.
  std::string Command;
  bool Quiet = true;
  /// Its parent takes the profile in, and shows it.
  bool IsChild = false;
  /// The program may turn out not to exist, so earlier files stay for a while.
  bool MayBeCancelled = false;
  /// What it means if exit() finds that the run has not been ended.
  Ending AtExit = Ending::NativeExit;
};

/// Keeps \p Recorded saved until the process ends. A forked child calls this
/// again, since it does not inherit its parent's run.
void begin(std::shared_ptr<Recording> Recorded, Outputs Wanted);

/// Saves the profile for the last time, and prints its summary. Only the first
/// call does anything.
void end(Cause EndedBy);

/// Ends the run, and writes nothing.
void cancel();

/// Standard error as it was when the run began, or without a run, as it is now.
Console getConsole();

/// Ends the run and the process, as _exit does.
[[noreturn]] void exitNow(int Status, Cause EndedBy);

} // namespace jitscope::runtime::program

#endif
