//===- EmergencyHeap.h - Memory for a process that is ending ----*- C++ -*-===//
//
// A crash may have damaged malloc's heap, and a thread that has crashed or been
// halted may hold one of its locks for ever. So the last save takes its memory
// straight from the system, and frees nothing.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_EMERGENCYHEAP_H
#define JITSCOPE_RUNTIME_EMERGENCYHEAP_H

#include <cstddef>

namespace jitscope::runtime {

/// There is no way back. A signal handler may call this.
void switchToEmergencyHeap();
bool usesEmergencyHeap();

/// Takes no lock. Returns null if the system has no more memory.
void *allocateInEmergency(size_t Bytes);

} // namespace jitscope::runtime

#endif
