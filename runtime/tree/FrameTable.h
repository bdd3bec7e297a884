//===- FrameTable.h - The Python stacks that have been seen -----*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_FRAMETABLE_H
#define JITSCOPE_RUNTIME_FRAMETABLE_H

#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace jitscope::runtime {

inline constexpr uint32_t NoFrame = UINT32_MAX;

/// A function at one of its lines, with its callers. So it is a whole stack.
struct Frame {
  uint32_t Parent;
  /// Index in the FunctionTable.
  uint32_t Function;
  uint32_t Line;
  /// The same function is also further up the stack.
  bool Repeats;
};

class FrameTable {
public:
  /// With their samples, these are some 50 MB.
  static constexpr size_t MaxFrames = 1 << 18;

  bool isFull() const { return Callees.size() >= MaxFrames; }

  /// The stack that \p Caller becomes when it calls \p Function. Recursion is
  /// folded as in a CallTree. Gives NoFrame for a new one if the table is full.
  uint32_t enter(uint32_t Caller, uint32_t Function, uint32_t Line);

  /// Parents come before their children.
  const std::vector<Frame> &getAll() const { return Frames; }

private:
  std::vector<Frame> Frames;
  /// By the arguments of enter().
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> Callees;
};

} // namespace jitscope::runtime

#endif
