//===- System.cpp - The machine, the process and its threads --------------===//

#include "runtime/os/System.h"
#include "runtime/os/Clock.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <linux/futex.h>
#include <new>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace jitscope::runtime {

std::string getHostName() {
  utsname System{};
  uname(&System);
  return System.nodename;
}

const char *getProgramName() { return program_invocation_name; }

size_t countUsableCores() {
  cpu_set_t Cores;
  return sched_getaffinity(0, sizeof(Cores), &Cores) == 0 ? CPU_COUNT(&Cores)
                                                          : 1;
}

// glibc 2.28, which the wheel supports, has no function for these calls.
pid_t getThreadId() { return pid_t(syscall(SYS_gettid)); }

bool signalThread(pid_t ThreadId, int Signal) {
  return syscall(SYS_tgkill, getpid(), ThreadId, Signal) == 0;
}

void nameThisThread(const char *Name) {
  pthread_setname_np(pthread_self(), Name);
}

void waitUntilGone(pid_t ThreadId) {
  // Bounded, as the id may have gone to a new thread.
  constexpr uint64_t LongestNs = 100'000'000;
  for (uint64_t StartNs = now(); ThreadId && ThreadId != getThreadId() &&
                                 now() - StartNs < LongestNs &&
                                 signalThread(ThreadId, 0);)
    sched_yield();
}

bool useOwnDescriptors() {
  // Old headers lack its number, which is the same on every processor.
  constexpr long CloseRange = 436;
  constexpr int Unshare = 2;
  return syscall(CloseRange, 0, ~0U, Unshare) == 0;
}

std::span<std::byte> mapPages(size_t Bytes) {
  void *Memory = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Memory == MAP_FAILED)
    throw std::bad_alloc();
  constexpr size_t MaxReadyBytes = 256 << 20;
  madvise(Memory, Bytes, MADV_HUGEPAGE);
  memset(Memory, 0, std::min(Bytes, MaxReadyBytes));
  return {static_cast<std::byte *>(Memory), Bytes};
}

void releasePages(std::span<std::byte> Pages) {
  madvise(Pages.data(), Pages.size(), MADV_DONTNEED);
}

void unmapPages(std::span<std::byte> Pages) {
  munmap(Pages.data(), Pages.size());
}

void Doorbell::reset() { IsRung = 0; }

void Doorbell::ring() {
  IsRung = 1;
  syscall(SYS_futex, &IsRung, FUTEX_WAKE_PRIVATE, 1);
}

void Doorbell::waitUntil(uint64_t Ns) {
  constexpr uint64_t Second = 1'000'000'000;
  timespec Until{time_t(Ns / Second), long(Ns % Second)};
  // It returns at once if the bell has been rung. Its clock is CLOCK_MONOTONIC.
  syscall(SYS_futex, &IsRung, FUTEX_WAIT_BITSET_PRIVATE, 0, &Until, nullptr,
          FUTEX_BITSET_MATCH_ANY);
  IsRung.exchange(0);
}

} // namespace jitscope::runtime
