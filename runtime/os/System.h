//===- System.h - The machine, the process and its threads ------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_SYSTEM_H
#define JITSCOPE_RUNTIME_SYSTEM_H

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <sys/types.h>

namespace jitscope::runtime {

std::string getHostName();
const char *getProgramName();
size_t countUsableCores();

/// The system's number for the calling thread.
pid_t getThreadId();
/// Returns whether this process has such a thread. Signal 0 only asks that.
bool signalThread(pid_t ThreadId, int Signal);
void nameThisThread(const char *Name);

/// A thread is still listed for a moment after it has ended.
void waitUntilGone(pid_t ThreadId);

/// Gives the calling thread an empty table of descriptors of its own. It can
/// then neither take a number that the program expects, nor write to a file
/// that the program has put in its place. Returns false on an older system.
bool useOwnDescriptors();

/// Zeroed memory, most of which will not fault on first use. Throws
/// std::bad_alloc.
std::span<std::byte> mapPages(size_t Bytes);
/// Gives the memory back, but leaves the addresses safe to write to.
void releasePages(std::span<std::byte> Pages);
void unmapPages(std::span<std::byte> Pages);

/// Wakes a waiting thread. It is plain data, which a forked child can reset.
class Doorbell {
public:
  void reset();
  /// A signal handler may call this.
  void ring();
  void waitUntil(uint64_t Ns);

private:
  std::atomic<uint32_t> IsRung = 0;
};

} // namespace jitscope::runtime

#endif
