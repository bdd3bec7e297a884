//===- OwnProcess.h - Looking at other threads, safely ----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_OWNPROCESS_H
#define JITSCOPE_RUNTIME_OWNPROCESS_H

#include <cstdint>
#include <optional>
#include <span>
#include <sys/types.h>
#include <sys/uio.h>

namespace jitscope::runtime {

/// Copies the pieces, one after another, to \p To, and returns how many bytes
/// that was. The system does the copying, so an address that another thread has
/// just unmapped only ends it early. Takes at most MaxPieces.
size_t gatherMemory(std::span<const iovec> Pieces, std::span<std::byte> To);
inline constexpr size_t MaxPieces = 1024;

bool copyMemory(uintptr_t From, std::span<std::byte> To);

/// Where the C library keeps a thread's id, counted from its pthread_t. The
/// library's own functions would crash on a thread that has ended.
std::optional<size_t> findThreadIdOffset();

/// 0 if the thread has ended.
uint64_t getThreadCpuNs(pid_t ThreadId);

/// Whether the thread is waiting for nothing but a core. This opens a file, so
/// the caller should have descriptors of its own.
bool isRunnable(pid_t ThreadId);

} // namespace jitscope::runtime

#endif
