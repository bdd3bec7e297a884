//===- Blocks.h - A function's basic blocks, for counting -------*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_BLOCKS_H
#define JITSCOPE_INSTRUMENT_BLOCKS_H

#include "llvm/IR/Function.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace jitscope {

struct BlockList {
  struct Entry {
    /// The label that the IR shows, which may be a number.
    std::string Name;
    std::string File;
    unsigned Line = 0;
  };

  /// Call it before changing \p F, so that it describes the user's own blocks.
  static BlockList of(const llvm::Function &F, uint64_t FunctionId,
                      llvm::ModuleSlotTracker &Slots);

  uint64_t Id = 0;
  std::vector<Entry> Entries;
};

} // namespace jitscope

#endif
