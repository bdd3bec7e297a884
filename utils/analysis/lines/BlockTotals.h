//===- BlockTotals.h - Block counts across processes ------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_BLOCKTOTALS_H
#define JITSCOPE_ANALYSIS_BLOCKTOTALS_H

#include "profile/Profile.h"

namespace jitscope {

struct BlockTotal {
  const Block *First = nullptr;
  /// From 0, among copies of one function whose control flow differs.
  uint64_t Variant = 0;
  uint64_t Count = 0;
};

/// By function, then in the order of the IR.
std::vector<BlockTotal> computeBlockTotals(const Profile &P);

} // namespace jitscope

#endif
