//===- PythonProcess.cpp - How our Python package saves and forks ---------===//

#include "runtime/abi/Host.h"
#include "runtime/os/FatalSignals.h"
#include "runtime/os/OutputPath.h"
#include "runtime/process/Guarded.h"
#include "runtime/process/Process.h"
#include "runtime/recording/Handle.h"
#include "runtime/recording/Keeper.h"
#include "runtime/recording/ProgramRun.h"

#include <cstring>

using namespace jitscope::runtime;

char *__jitscope_resolve_output(const char *Pattern, int *Failed) noexcept {
  try {
    *Failed = 0;
    return strdup(resolveOutputPath(Pattern).c_str());
  } catch (const std::exception &Error) {
    *Failed = 1;
    return strdup(Error.what());
  }
}

int __jitscope_begin_run(jitscope_recording *Active, const char *Path,
                         const char *ShownPath, const char *Page,
                         const char *Command, int Quiet, int IsChild) noexcept {
  return guarded([&] {
    std::shared_ptr<Recording> Found = findRecording(Active);
    if (Found)
      program::begin(
          Found, {Path, ShownPath, Page, Command, Quiet != 0, IsChild != 0});
    return Found ? 0 : EINVAL;
  });
}

void __jitscope_end_run(const char *Cause) noexcept {
  guarded([&] {
    program::end(Cause);
    return 0;
  });
}

void __jitscope_exit_now(int Status, const char *Cause) noexcept {
  program::exitNow(Status, Cause);
}

int __jitscope_save_now(const char *Cause) noexcept {
  return keeper::saveBeforeDying(Cause);
}

void __jitscope_say(const char *Text) noexcept {
  program::getConsole().say({Text});
}

int __jitscope_catch_signals(int AlsoHandledCrashes) noexcept {
  return guarded([&] {
    catchFatalSignals(AlsoHandledCrashes);
    watchInterrupts();
    return 0;
  });
}

int __jitscope_add_children(jitscope_recording *Active,
                            const char *Folder) noexcept {
  return withRecording(Active, [&](Recording &R) { R.addChildren(Folder); });
}

int __jitscope_expect_child(jitscope_recording *Active,
                            const char *Path) noexcept {
  return withRecording(Active, [&](Recording &R) { R.expectChild(Path); });
}

void __jitscope_before_fork() noexcept {
  deferFatalSignals();
  guarded([] {
    keeper::pause();
    Process::get().Sampling.pause();
    return 0;
  });
}

void __jitscope_after_fork() noexcept {
  guarded([] {
    Process::get().Sampling.resume();
    keeper::resume();
    return 0;
  });
  deliverFatalSignals();
}
