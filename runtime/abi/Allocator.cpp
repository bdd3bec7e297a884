//===- Allocator.cpp - The runtime's own operator new ---------------------===//
//
// The runtime has a private copy of the C++ library, so these serve the runtime
// alone. They are not exported.
//
//===----------------------------------------------------------------------===//

#include "runtime/os/EmergencyHeap.h"

#include <cstdlib>
#include <new>

using namespace jitscope::runtime;

void *operator new(size_t Bytes) {
  void *Memory = usesEmergencyHeap() ? allocateInEmergency(Bytes)
                                     : malloc(Bytes ? Bytes : 1);
  if (!Memory)
    throw std::bad_alloc();
  return Memory;
}

void operator delete(void *Memory) noexcept {
  if (!usesEmergencyHeap())
    free(Memory);
}

void operator delete(void *Memory, size_t) noexcept { operator delete(Memory); }
