//===- Memory.cpp - The part of host.h for live memory --------------------===//

#include "runtime/abi/host.h"
#include "runtime/process/Guarded.h"
#include "runtime/process/LiveMemory.h"

using namespace jitscope::runtime;

int __jitscope_wrap_allocator(void *Wrapped) noexcept {
  return guarded([&] {
    wrapAllocator(*static_cast<Allocator *>(Wrapped));
    return 0;
  });
}

int __jitscope_has_seen_free() noexcept { return hasSeenFree(); }

int __jitscope_tally_live_memory() noexcept {
  return guarded([] {
    tallyLiveMemory();
    return 0;
  });
}

int __jitscope_forget_live_memory() noexcept {
  return guarded([] {
    forgetLiveMemory();
    return 0;
  });
}
