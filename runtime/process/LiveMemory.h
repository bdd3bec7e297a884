//===- LiveMemory.h - Memory that is not freed yet --------------*- C++ -*-===//
//
// A probe before each call of the JIT's allocator says which node asks for how
// many bytes. The JIT then gets the memory from its host's allocator, which we
// wrap in order to learn the address. Any code may free it, with a probe or
// without.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_LIVEMEMORY_H
#define JITSCOPE_RUNTIME_LIVEMEMORY_H

#include <cstddef>

namespace jitscope::runtime {

/// The same as CPython's PyMemAllocatorEx.
struct Allocator {
  void *Context;
  void *(*Allocate)(void *Context, size_t Bytes);
  void *(*AllocateZeroed)(void *Context, size_t Count, size_t Bytes);
  void *(*Reallocate)(void *Context, void *Memory, size_t Bytes);
  void (*Free)(void *Context, void *Memory);
};

/// Changes \p Wrapped into an allocator that watches the original. The context
/// stays the same, so a thread that reads it while it is being replaced can
/// call either. Only one allocator may ever be wrapped.
void wrapAllocator(Allocator &Wrapped);

/// Whether the calling thread has freed through the wrapper since it last
/// asked. The program may have put the original allocator back.
bool hasSeenFree();

/// Sets each node's LiveBytes and LiveCalls.
void tallyLiveMemory();

/// Takes all memory so far for freed, so that a new recording starts from none.
void forgetLiveMemory();

} // namespace jitscope::runtime

#endif
