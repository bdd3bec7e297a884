//===- StopTheWorld.cpp - Halting a program that is about to end ----------===//

#include "runtime/os/StopTheWorld.h"
#include "runtime/os/Clock.h"

#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

namespace jitscope::runtime {

/// A halted thread may hold a lock in malloc that saving needs. So it goes on
/// after this long, rather than hang the program.
static constexpr uint64_t LongestHaltNs = 5'000'000'000;

/// By default it is ignored, so few programs bother to block it.
static constexpr int HaltSignal = SIGURG;

static constinit std::atomic<pid_t> EndingThread = 0;
static constinit std::atomic<uint64_t> HaltedUntilNs = UINT64_MAX;

static void halt(int) {
  int SavedErrno = errno;
  constexpr timespec Moment = {.tv_nsec = 10'000'000};
  while (EndingThread != gettid() && now() < HaltedUntilNs)
    nanosleep(&Moment, nullptr);
  errno = SavedErrno;
}

/// It does without opendir, which would allocate.
static void signalEveryThread(int Number) {
  int Folder = open("/proc/self/task", O_RDONLY | O_CLOEXEC);
  if (Folder < 0)
    return;
  alignas(dirent64) char Entries[2048];
  for (ssize_t Size = 0;
       (Size = getdents64(Folder, Entries, sizeof(Entries))) > 0;)
    for (ssize_t At = 0; At < Size;) {
      const auto &Entry = *reinterpret_cast<const dirent64 *>(Entries + At);
      At += Entry.d_reclen;
      pid_t Id = 0;
      std::from_chars(Entry.d_name, Entry.d_name + strlen(Entry.d_name), Id);
      if (Id && Id != gettid())
        tgkill(getpid(), Id, Number);
    }
  close(Folder);
}

void haltOtherThreads() {
  if (pid_t None = 0; !EndingThread.compare_exchange_strong(None, gettid())) {
    halt(HaltSignal);
    return;
  }
  HaltedUntilNs = now() + LongestHaltNs;
  struct sigaction Action = {};
  Action.sa_handler = halt;
  Action.sa_flags = SA_ONSTACK | SA_RESTART;
  sigfillset(&Action.sa_mask);
  sigaction(HaltSignal, &Action, nullptr);
  // Our own threads block all signals, and so go on.
  signalEveryThread(HaltSignal);
}

} // namespace jitscope::runtime
