//===- EmergencyHeap.cpp - Memory for a process that is ending ------------===//

#include "runtime/os/EmergencyHeap.h"

#include <algorithm>
#include <atomic>
#include <sys/mman.h>

namespace jitscope::runtime {

static constinit std::atomic<bool> IsInEmergency = false;

/// What is left of the calling thread's latest block.
static constinit thread_local char *NextFree
    __attribute__((tls_model("initial-exec"))) = nullptr;
static constinit thread_local size_t BytesLeft
    __attribute__((tls_model("initial-exec"))) = 0;

void switchToEmergencyHeap() { IsInEmergency = true; }

bool usesEmergencyHeap() {
  return IsInEmergency.load(std::memory_order_relaxed);
}

void *allocateInEmergency(size_t Bytes) {
  constexpr size_t Alignment = alignof(std::max_align_t);
  constexpr size_t BlockBytes = 1 << 20;
  Bytes += Alignment - (Bytes % Alignment);
  if (Bytes > BytesLeft) {
    size_t Size = std::max(Bytes, BlockBytes);
    void *Block = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Block == MAP_FAILED)
      return nullptr;
    NextFree = static_cast<char *>(Block);
    BytesLeft = Size;
  }
  BytesLeft -= Bytes;
  NextFree += Bytes;
  return NextFree - Bytes;
}

} // namespace jitscope::runtime
