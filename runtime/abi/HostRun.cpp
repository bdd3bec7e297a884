//===- HostRun.cpp - The part of host.h for a whole program ---------------===//

#include "runtime/abi/host.h"
#include "runtime/process/Guarded.h"
#include "runtime/process/Process.h"
#include "runtime/process/Sampler.h"
#include "runtime/recording/Crashes.h"
#include "runtime/recording/Handle.h"
#include "runtime/recording/Keeper.h"
#include "runtime/recording/ProgramRun.h"
#include "schema/Message.h"

#include <cstring>

using namespace jitscope;
using namespace jitscope::runtime;

const Option *__jitscope_get_option(uint64_t Index) noexcept {
  return Index < std::size(AllOptions) ? &AllOptions[Index] : nullptr;
}

char *__jitscope_put_in_words(const char *Packed) noexcept {
  char *Words = nullptr;
  guarded([&] {
    Words = strdup(Message::unpack(Packed).putInWords().c_str());
    return 0;
  });
  return Words;
}

void __jitscope_note_unseen_compiler() noexcept {
  guarded([] {
    Process::get().HasUnseenCompiler = true;
    return 0;
  });
}

int __jitscope_begin_run(jitscope_recording *Active, const char *Path,
                         const char *ShownPath, const char *Page,
                         const char *Command, int Quiet, int IsChild,
                         int MayBeCancelled) noexcept {
  return guarded([&] {
    std::shared_ptr<Recording> Found = findRecording(Active);
    // A child that was forked from a thread exits as that thread returns.
    Ending AtExit = IsChild ? Ending::Normal : Ending::NativeExit;
    if (Found)
      program::begin(Found, {Path, ShownPath, Page, Command, Quiet != 0,
                             IsChild != 0, MayBeCancelled != 0, AtExit});
    return Found ? 0 : EINVAL;
  });
}

void __jitscope_cancel_run() noexcept { program::cancel(); }

void __jitscope_end_run(int How) noexcept {
  guarded([&] {
    program::end(Ending(How));
    return 0;
  });
}

void __jitscope_exit_now(int Status, int How) noexcept {
  program::exitNow(Status, Ending(How));
}

int __jitscope_save_now(int How) noexcept {
  return keeper::saveBeforeDying(Ending(How));
}

void __jitscope_say(const char *Text) noexcept {
  program::getConsole().say({Text});
}

int __jitscope_catch_signals(int AlsoHandledCrashes) noexcept {
  return guarded([&] {
    saveOnFatalSignals(AlsoHandledCrashes);
    noteInterruptedCalls();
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
    Sampler::get().pause();
    return 0;
  });
}

void __jitscope_after_fork() noexcept {
  guarded([] {
    Sampler::get().resume();
    keeper::resume();
    return 0;
  });
  deliverFatalSignals();
}
