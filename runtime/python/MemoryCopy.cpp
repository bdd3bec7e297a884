//===- MemoryCopy.cpp - Memory that other threads are changing ------------===//

#include "runtime/python/MemoryCopy.h"
#include "runtime/os/OwnProcess.h"

#include <algorithm>
#include <bit>

namespace jitscope::runtime::python {

void MemoryCopy::refresh() {
  constexpr uint64_t KeptForRefreshes = 8;
  ++Refreshes;
  HasMissed = false;
  Selected = 0;
  Pages.clear();
  std::erase_if(Blocks, [&](const auto &Each) {
    return Each.second.ReadInRefresh + KeptForRefreshes < Refreshes;
  });

  std::vector<iovec> Pieces;
  Pieces.reserve(2 * Blocks.size());
  for (auto &[Address, Known] : Blocks) {
    Known.Position = Pieces.size();
    Pieces.push_back({std::bit_cast<void *>(Address), BlockBytes});
  }
  // In reverse, so that each pair of blocks is copied once in either order.
  for (size_t I = IsDoubled ? Blocks.size() : 0; I-- > 0;)
    Pieces.push_back(Pieces[I]);
  Copies.resize(Pieces.size() * BlockBytes);
  // One of them has been unmapped. The next reads will find those that remain.
  if (!Pieces.empty() && gatherMemory(Pieces, Copies) != Copies.size())
    Blocks.clear();
}

const std::byte *MemoryCopy::findBlock(uintptr_t Address) {
  if (auto Found = Blocks.find(Address); Found != Blocks.end()) {
    auto &[Position, ReadInRefresh] = Found->second;
    ReadInRefresh = Refreshes;
    if (Position == NotCopied)
      return findInPages(Address);
    return Selected ? &Copies[Copies.size() - ((Position + 1) * BlockBytes)]
                    : &Copies[Position * BlockBytes];
  }
  const std::byte *Held = findInPages(Address);
  if (Held && Blocks.size() < MaxPieces / 2) {
    Blocks[Address].ReadInRefresh = Refreshes;
    HasMissed = true;
  }
  return Held;
}

const std::byte *MemoryCopy::findInPages(uintptr_t Address) {
  size_t Offset = Address % PageBytes;
  auto [Found, IsNew] = Pages.try_emplace(Address - Offset);
  std::unique_ptr<Page> &Held = Found->second;
  if (IsNew && Address >= PageBytes) {
    Held = std::make_unique_for_overwrite<Page>();
    if (!copyMemory(Found->first, *Held))
      Held = nullptr;
  }
  return Held ? Held->data() + Offset : nullptr;
}

} // namespace jitscope::runtime::python
