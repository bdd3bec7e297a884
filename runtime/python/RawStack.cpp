//===- RawStack.cpp - A thread's frames, as addresses ---------------------===//

#include "runtime/python/RawStack.h"

#include <algorithm>
#include <bit>
#include <string_view>

namespace jitscope::runtime::python {

namespace {
struct DirectMemory {
  template <typename T = uintptr_t> T read(uintptr_t Address) const {
    return *std::bit_cast<const T *>(Address);
  }
};
} // namespace

/// Visits the frames from the innermost on. Returns false if there are more
/// than \p MaxDepth, or if \p Visit does.
template <typename MemoryT, typename VisitT>
static bool walk(const Layout &At, uintptr_t ThreadState, MemoryT &Memory,
                 size_t MaxDepth, VisitT Visit) {
  uintptr_t Frame = Memory.read(ThreadState + At.Thread.Frame);
  if (At.Thread.Indirection >= 0 && Frame)
    Frame = Memory.read(Frame + At.Thread.Indirection);
  for (size_t Depth = 0; Frame; Frame = Memory.read(Frame + At.Frame.Caller)) {
    if (++Depth > MaxDepth)
      return false;
    // The interpreter puts a frame of its own wherever C has called Python.
    constexpr uint8_t OwnedByInterpreter = 3;
    if (At.Frame.Owner && Memory.template read<uint8_t>(
                              Frame + At.Frame.Owner) >= OwnedByInterpreter)
      continue;
    // From 3.14 on, the low bits of a reference are flags.
    uintptr_t Code = Memory.read(Frame + At.Frame.Code) & ~uintptr_t(3);
    uintptr_t Place = Frame + At.Frame.Instruction;
    int64_t Instruction =
        At.Code.Instructions
            ? int64_t(Memory.read(Place) - Code - At.Code.Instructions) / 2
            : Memory.template read<int32_t>(Place);
    if (!Visit(RawFrame{Frame, Code, Instruction}))
      return false;
  }
  return true;
}

std::optional<RawStack> readStack(const Interpreter &Python,
                                  uintptr_t ThreadState, MemoryCopy &Frames,
                                  MemoryCopy &Codes) {
  // It is also what ends a circle of stale pointers.
  constexpr size_t MaxDepth = 1 << 13;
  RawStack Stack;
  if (!walk(Python.At, ThreadState, Frames, MaxDepth, [&](const RawFrame &F) {
        Stack.push_back(F);
        return Codes.read(F.Code + Layout::ObjectType) == Python.CodeType;
      }))
    return std::nullopt;
  // A generator that has just yielded has lost its caller.
  if (!Stack.empty() &&
      Codes.read<uint32_t>(Stack.back().Code + Python.At.Code.Flags) &
          Layout::IsResumable)
    return std::nullopt;
  std::ranges::reverse(Stack);
  return Stack;
}

/// A copy takes a microsecond or so, in which calls come and go, so it may join
/// frames that were never on the stack together. What two copies agree on has
/// stayed put. The first frame after those is still a callee of the last, and
/// keeping it gives very short calls their fair share.
static RawStack keepWhatIsSure(RawStack First, const RawStack &Second) {
  auto [Differing, Other] = std::ranges::mismatch(
      First, Second,
      [](const RawFrame &A, const RawFrame &B) { return A.isSameCall(B); });
  First.erase(Differing + (Differing != First.end()), First.end());
  return First;
}

std::optional<RawStack> readMovingStack(const Interpreter &Python,
                                        uintptr_t ThreadState,
                                        MemoryCopy &Frames, MemoryCopy &Codes) {
  constexpr unsigned Tries = 6;
  std::optional<RawStack> First;
  for (unsigned Try = 0; Try < Tries; ++Try) {
    Frames.refresh();
    for (unsigned Copy : {0, 1}) {
      Frames.select(Copy);
      std::optional<RawStack> Read =
          readStack(Python, ThreadState, Frames, Codes);
      // Part of it was read later than the rest. Next time none will be.
      if (Try == 0 && Frames.hasMissed())
        break;
      // A stale pointer may also be null.
      if (!Read || (Read->empty() && Try + 1 < Tries))
        continue;
      if (First)
        return keepWhatIsSure(std::move(*First), *Read);
      First = std::move(Read);
    }
  }
  return First;
}

uint64_t hashOwnStack(const Interpreter &Python, uintptr_t ThreadState) {
  // Beyond this, the walk would add a tenth to the shortest timed call.
  constexpr size_t MaxDepth = 256;
  const Layout &At = Python.At;
  DirectMemory Memory;
  uint64_t Hash = 0;
  bool IsWhole =
      walk(At, ThreadState, Memory, MaxDepth, [&](const RawFrame &F) {
        if (Memory.read(F.Code + Layout::ObjectType) != Python.CodeType)
          return false;
        // A new code object often takes the address of one that has been freed.
        uintptr_t File = Memory.read(F.Code + At.Code.File);
        uint64_t Own = F.Code ^ std::rotl(File, 13) ^
                       std::rotl(Memory.read(F.Code + At.Code.Name), 26) ^
                       std::rotl(Memory.read(F.Code + At.Code.LineTable), 39) ^
                       std::rotl(uint64_t(F.Instruction), 52);
        // The next cell of a notebook may take all of those addresses too. Even
        // a string that is not ASCII has this many bytes from there on.
        if (!(Memory.read<uint32_t>(F.Code + At.Code.Flags) &
              Layout::HasFastLocals) &&
            Memory.read(File + Layout::ObjectType) == Python.StringType)
          Own += std::hash<std::string_view>()(
              {std::bit_cast<const char *>(File + At.String.Ascii),
               Memory.read(File + Layout::ObjectLength)});
        Hash = std::rotl((Hash ^ Own) * 0x9E3779B97F4A7C15, 32);
        return true;
      });
  return IsWhole ? Hash : 0;
}

} // namespace jitscope::runtime::python
