//===- BlockTotals.cpp - Block counts across processes --------------------===//

#include "analysis/lines/BlockTotals.h"
#include "analysis/tree/Catalog.h"

#include <tuple>

namespace jitscope {

std::vector<BlockTotal> computeBlockTotals(const Profile &P) {
  Catalog Subjects(P, Grouping::BySignature);
  std::map<std::tuple<size_t, uint64_t, uint64_t>, BlockTotal> Sums;
  std::map<size_t, std::map<uint64_t, uint64_t>> Variants;
  for (const Block &B : P.Blocks) {
    size_t Subject = Subjects.getSubjectOf(B.Function);
    auto &Known = Variants[Subject];
    uint64_t Variant = Known.try_emplace(B.Shape, Known.size()).first->second;
    Sums.try_emplace({Subject, Variant, B.Index}, BlockTotal{&B, Variant})
        .first->second.Count += B.Count;
  }

  std::vector<BlockTotal> Totals;
  Totals.reserve(Sums.size());
  for (const auto &[Key, Total] : Sums)
    Totals.push_back(Total);
  return Totals;
}

} // namespace jitscope
