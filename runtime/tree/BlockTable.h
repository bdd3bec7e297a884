//===- BlockTable.h - The runtime's copies of block descriptors -*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_BLOCKTABLE_H
#define JITSCOPE_RUNTIME_BLOCKTABLE_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace jitscope::runtime {

struct ControlFlow {
  struct Block {
    std::string Name;
    std::string File;
    uint64_t Line = 0;
  };

  /// Its counters are for source lines instead.
  bool isOfLines() const { return !Blocks.empty() && Blocks[0].Name.empty(); }

  /// Index in the FunctionTable.
  uint32_t Function = 0;
  std::vector<Block> Blocks;
};

/// Both are by the id of a jitscope_blocks.
using BlockTable = std::map<uint64_t, ControlFlow>;
using BlockCounts = std::map<uint64_t, std::vector<uint64_t>>;

} // namespace jitscope::runtime

#endif
