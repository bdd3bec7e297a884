//===- MemoryCopy.h - Memory that other threads are changing ----*- C++ -*-===//
//
// The sampler reads a thread's stack while the thread runs on, so any pointer
// may be stale, and only the system can follow one safely. A system call for
// each would be slow, and would let the stack change between them. But one
// sample needs much the same memory as the last. So that is all copied in one
// call, and the pointers are followed in the copy.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_PYTHON_MEMORYCOPY_H
#define JITSCOPE_PYTHON_MEMORYCOPY_H

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace jitscope::runtime::python {

class MemoryCopy {
public:
  /// With \p IsDoubled, each refresh makes two copies, one straight after the
  /// other. Comparing them shows what was changing meanwhile.
  explicit MemoryCopy(bool IsDoubled = false) : IsDoubled(IsDoubled) {}

  /// Forgets what it holds, and copies the blocks that were read of late.
  void refresh();

  /// Later reads come from the first copy, or from the second.
  void select(unsigned Copy) { Selected = Copy; }

  /// Whether a read since the refresh has needed a block for the first time.
  bool hasMissed() const { return HasMissed; }

  /// Gives 0 for memory that cannot be read.
  template <typename T = uintptr_t> T read(uintptr_t Address) {
    T Value{};
    // Only a torn pointer is not aligned, and a block ends on a whole value.
    if (Address % sizeof(T) == 0)
      if (const std::byte *Held = findBlock(Address - (Address % BlockBytes)))
        __builtin_memcpy(&Value, Held + (Address % BlockBytes), sizeof(T));
    return Value;
  }

private:
  static constexpr size_t BlockBytes = 256;
  static constexpr size_t PageBytes = 4096;
  static constexpr size_t NotCopied = SIZE_MAX;

  struct Block {
    /// Its place in each copy.
    size_t Position = NotCopied;
    uint64_t ReadInRefresh = 0;
  };
  using Page = std::array<std::byte, PageBytes>;

  const std::byte *findBlock(uintptr_t Address);
  const std::byte *findInPages(uintptr_t Address);

  bool IsDoubled;
  unsigned Selected = 0;
  bool HasMissed = false;
  uint64_t Refreshes = 0;
  /// By address.
  std::unordered_map<uintptr_t, Block> Blocks;
  /// The second copy follows the first, with its blocks in reverse.
  std::vector<std::byte> Copies;
  /// What the refresh did not cover. Null for a page that cannot be read.
  std::unordered_map<uintptr_t, std::unique_ptr<Page>> Pages;
};

} // namespace jitscope::runtime::python

#endif
