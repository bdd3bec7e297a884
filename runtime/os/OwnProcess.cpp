//===- OwnProcess.cpp - Looking at other threads, safely ------------------===//

#include "runtime/os/OwnProcess.h"
#include "runtime/os/System.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace jitscope::runtime {

size_t gatherMemory(std::span<const iovec> Pieces, std::span<std::byte> To) {
  // The system pins the "other" process's pages piece by piece, which is slow.
  // So the many pieces are on our side, and we write them to ourselves.
  iovec Whole{To.data(), To.size()};
  // A sanitizer in the program would check the C library's wrapper, and take a
  // piece that has been freed for a bug.
  return std::max(syscall(SYS_process_vm_writev, getThreadId(), Pieces.data(),
                          Pieces.size(), &Whole, 1L, 0L),
                  0L);
}

bool copyMemory(uintptr_t From, std::span<std::byte> To) {
  iovec Piece{std::bit_cast<void *>(From), To.size()};
  return gatherMemory({&Piece, 1}, To) == To.size();
}

std::optional<size_t> findThreadIdOffset() {
  std::array<pid_t, 256> Words{};
  copyMemory(pthread_self(), std::as_writable_bytes(std::span(Words)));
  const auto *Found = std::ranges::find(Words, getThreadId());
  if (Found == Words.end())
    return std::nullopt;
  return (Found - Words.begin()) * sizeof(pid_t);
}

uint64_t getThreadCpuNs(pid_t ThreadId) {
  // This is how Linux numbers a thread's clock.
  constexpr unsigned ScheduledTimeOfThread = 6;
  auto Clock = clockid_t((~unsigned(ThreadId) << 3) | ScheduledTimeOfThread);
  timespec Time{};
  clock_gettime(Clock, &Time);
  return (uint64_t(Time.tv_sec) * 1'000'000'000) + uint64_t(Time.tv_nsec);
}

bool isRunnable(pid_t ThreadId) {
  char Text[128];
  snprintf(Text, sizeof(Text), "/proc/self/task/%d/stat", ThreadId);
  int File = open(Text, O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return false;
  Text[std::max<ssize_t>(read(File, Text, sizeof(Text) - 1), 0)] = '\0';
  close(File);
  // The state follows the thread's name, which is in brackets.
  const char *NameEnd = strrchr(Text, ')');
  return NameEnd && strncmp(NameEnd, ") R", 3) == 0;
}

} // namespace jitscope::runtime
