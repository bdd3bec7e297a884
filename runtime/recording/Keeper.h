//===- Keeper.h - Saving a profile before the program dies ------*- C++ -*-===//
//
// A thread writes the profile every few seconds, and when a signal handler
// asks. The handler itself only waits, so it needs no lock and no memory of a
// program that has just crashed.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_KEEPER_H
#define JITSCOPE_RUNTIME_KEEPER_H

#include "runtime/recording/Recording.h"

#include <filesystem>
#include <functional>

namespace jitscope::runtime::keeper {

struct Plan {
  /// A child that was forked from a thread is saved when its last thread ends.
  bool IsChild = false;
  /// The same thread keeps the terminal's status line up to date, so that it is
  /// gone before the program forks, crashes or ends.
  bool ShowsStatus = false;
  uint64_t FirstCheckpointAfterNs = 1'000'000'000;
  void (*BeforeEachSave)() = nullptr;
};

/// One recording of a process can be kept. Throws if there is no thread for it.
void start(const Recording &Kept, std::filesystem::path Path, Plan Wanted = {});

/// Waits for a checkpoint that is being written. Does nothing for a recording
/// that is not being kept.
void stop(const Recording &Kept);

/// Stops keeping it, and returns the result of \p SaveWhole. A signal that
/// would end the process waits for that, or only a checkpoint would be left.
int finish(const Recording &Kept, const std::function<int()> &SaveWhole);

/// Writes the profile now. Returns 0 or an errno value, which is ESRCH if there
/// was nothing to write. A signal handler may call this.
int saveBeforeDying(Cause EndedBy);

/// The thread ends, and starts again.
void pause();
void resume();

} // namespace jitscope::runtime::keeper

#endif
