//===- RawStack.h - A thread's frames, as addresses -------------*- C++ -*-===//

#ifndef JITSCOPE_PYTHON_RAWSTACK_H
#define JITSCOPE_PYTHON_RAWSTACK_H

#include "runtime/python/Layout.h"
#include "runtime/python/MemoryCopy.h"

#include <optional>

namespace jitscope::runtime::python {

struct RawFrame {
  bool isSameCall(const RawFrame &Other) const {
    return Address == Other.Address && Code == Other.Code;
  }

  uintptr_t Address;
  uintptr_t Code;
  /// The index of the instruction that is running.
  int64_t Instruction;
};

/// The outermost frame comes first.
using RawStack = std::vector<RawFrame>;

/// Gives nothing if the pointers make no sense. \p Codes is where it checks
/// that each frame has a code object.
std::optional<RawStack> readStack(const Interpreter &Python,
                                  uintptr_t ThreadState, MemoryCopy &Frames,
                                  MemoryCopy &Codes);

/// The stack of a thread that may be running. \p Frames must be doubled.
std::optional<RawStack> readMovingStack(const Interpreter &Python,
                                        uintptr_t ThreadState,
                                        MemoryCopy &Frames, MemoryCopy &Codes);

/// As StackSource::hashOwnStack, for the calling thread's \p ThreadState. This
/// reads memory directly, as a thread's frames cannot change under it.
uint64_t hashOwnStack(const Interpreter &Python, uintptr_t ThreadState);

} // namespace jitscope::runtime::python

#endif
