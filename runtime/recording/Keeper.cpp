//===- Keeper.cpp - Saving a profile before the program dies --------------===//

#include "runtime/recording/Keeper.h"
#include "runtime/os/AtomicFile.h"
#include "runtime/os/Clock.h"
#include "runtime/os/SignalScopes.h"
#include "runtime/os/StatusLine.h"
#include "runtime/os/System.h"
#include "runtime/process/Process.h"
#include "runtime/recording/CompileStatus.h"

#include <algorithm>
#include <thread>
#include <unistd.h>
#include <utility>

namespace jitscope::runtime::keeper {

static constexpr uint64_t Second = 1'000'000'000;

namespace {
/// Plain data, which a forked child can take over.
struct State {
  std::atomic<const Recording *> Kept = nullptr;
  const std::filesystem::path *Path = nullptr;
  std::atomic<pid_t> Owner = 0;
  uint64_t NextCheckpointNs = 0;
  Doorbell Wake;
  std::atomic<bool> IsRunning = false;
  std::atomic<pid_t> ThreadId = 0;
  std::atomic<unsigned> Pauses = 0;
  /// A handler sets this, and the thread clears it when it has saved.
  std::atomic<Cause> Asked = Cause();
  std::atomic<int> Error = 0;
  std::atomic<bool> IsFinishing = false;
  Plan Wanted;
};
} // namespace

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it is constinit.
static constinit State Shared;

static bool isAsked() { return Shared.Asked.load().How != Ending::Normal; }

static int save(const Recording &Kept, Cause EndedBy) {
  try {
    if (Shared.Wanted.BeforeEachSave)
      Shared.Wanted.BeforeEachSave();
    return writeAtomically(*Shared.Path, Kept.format(EndedBy));
  } catch (const std::exception &) {
    return ENOMEM;
  }
}

/// After pthread_exit in main, the process lasts as long as any thread.
static bool shouldEnd() {
  Process &Own = Process::get();
  std::unique_lock Lock(Own.Mutex);
  // A child that was forked from a thread ends with it, and runs no handler.
  if (const Recording *Kept = Shared.Kept;
      Kept && Shared.Wanted.IsChild && Own.LiveThreads.empty()) {
    Lock.unlock();
    save(*Kept, Ending::Normal);
    Lock.lock();
  }
  if (Shared.Kept && !Shared.Pauses && !Own.LiveThreads.empty())
    return false;
  // Before the flag is cleared, since the process may end straight after that.
  status_line::hide();
  Shared.IsRunning = false;
  return true;
}

/// Saving should take 1% of a core, and a kill should lose under five seconds.
/// For a huge profile the first gives way, up to 10%, and then the second.
static uint64_t chooseIntervalNs(uint64_t SavingNs) {
  return std::max(std::clamp(100 * SavingNs, 3 * Second, 9 * Second / 2),
                  10 * SavingNs);
}

static void keepSaving() {
  Locals.Unavailable = true;
  Shared.ThreadId = getThreadId();
  nameThisThread("jitscope-save");
  useOwnDescriptors();
  bool MayShowStatus = Shared.Wanted.ShowsStatus;
  while (!shouldEnd()) {
    const Recording *Kept = Shared.Kept;
    uint64_t StartNs = now();
    if (Cause Asked = Shared.Asked; Kept && Asked.How != Ending::Normal) {
      status_line::hide();
      MayShowStatus = false;
      Shared.Error = save(*Kept, Asked);
      // The process is about to end, and must not leave a checkpoint instead.
      Shared.NextCheckpointNs = now() + (3 * Second);
      Shared.Asked = Cause();
    } else if (Kept && StartNs >= Shared.NextCheckpointNs) {
      save(*Kept, Ending::Checkpoint);
      Shared.NextCheckpointNs = StartNs + chooseIntervalNs(now() - StartNs);
    } else if (MayShowStatus) {
      updateCompileStatus();
      Shared.Wake.waitUntil(
          std::min(Shared.NextCheckpointNs, now() + status_line::IntervalNs));
    } else {
      Shared.Wake.waitUntil(Shared.NextCheckpointNs);
    }
  }
}

/// The caller holds the process's mutex, whose signal mask the thread inherits.
static void startThreadIfNeeded() {
  if (Shared.IsRunning || Shared.Pauses || !Shared.Kept ||
      Shared.Owner != getpid())
    return;
  Shared.ThreadId = 0;
  std::thread(keepSaving).detach();
  Shared.IsRunning = true;
}

static void waitForEnd() {
  Shared.Wake.ring();
  // Another thread may have a new recording kept before this one looks again.
  while (Shared.IsRunning && (!Shared.Kept || Shared.Pauses))
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  waitUntilGone(Shared.ThreadId.exchange(0));
}

namespace {
/// The keeper's thread must not be all that keeps the process alive.
struct ThreadFollower final : ThreadObserver {
  ThreadFollower() { Process::get().addObserver(*this); }
  void threadStarted(Thread &) override { startThreadIfNeeded(); }
  void threadEnding(Thread &) override {
    if (Shared.Owner == getpid() && Process::get().LiveThreads.empty())
      Shared.Wake.ring();
  }
};
} // namespace

void start(const Recording &Kept, std::filesystem::path Path, Plan Wanted) {
  static ThreadFollower Follower;
  std::scoped_lock Lock(Process::get().Mutex);
  if (Shared.Owner != getpid()) {
    Shared.Kept = nullptr;
    Shared.IsRunning = false;
    Shared.Pauses = 0;
    Shared.IsFinishing = false;
    Shared.Wake.reset();
  }
  if (Shared.Kept || Shared.IsRunning)
    throw std::system_error(EBUSY, std::generic_category());
  delete std::exchange(Shared.Path, new std::filesystem::path(std::move(Path)));
  Shared.NextCheckpointNs = now() + Wanted.FirstCheckpointAfterNs;
  Shared.Wanted = Wanted;
  Shared.Asked = Cause();
  Shared.Owner = getpid();
  Shared.Kept = &Kept;
  startThreadIfNeeded();
}

void stop(const Recording &Kept) {
  const Recording *Expected = &Kept;
  if (Shared.Owner == getpid() &&
      Shared.Kept.compare_exchange_strong(Expected, nullptr))
    waitForEnd();
}

int finish(const Recording &Kept, const std::function<int()> &SaveWhole) {
  // A handler on this thread would wait for itself.
  BlockedSignals Blocked;
  Shared.IsFinishing = true;
  stop(Kept);
  int Error = SaveWhole();
  Shared.IsFinishing = false;
  return Error;
}

int saveBeforeDying(Cause EndedBy) {
  if (Shared.Owner != getpid())
    return ESRCH;
  if (!isAsked())
    Shared.Asked = EndedBy;
  Shared.Wake.ring();
  // The thread may be stuck, if it was inside malloc when the crash came.
  for (uint64_t GiveUpNs = now() + (10 * Second); now() < GiveUpNs;) {
    bool IsKept = Shared.Kept;
    bool CanSave = Shared.IsRunning || Shared.Pauses;
    if (!Shared.IsFinishing) {
      if (!IsKept)
        return ESRCH;
      if (!isAsked())
        return Shared.Error;
      if (!CanSave)
        break;
    }
    timespec Moment{0, 200'000};
    nanosleep(&Moment, nullptr);
  }
  return ETIMEDOUT;
}

void pause() {
  if (Shared.Owner != getpid())
    return;
  ++Shared.Pauses;
  waitForEnd();
}

void resume() {
  if (Shared.Owner != getpid() || !Shared.Pauses)
    return;
  std::scoped_lock Lock(Process::get().Mutex);
  --Shared.Pauses;
  startThreadIfNeeded();
}

} // namespace jitscope::runtime::keeper
