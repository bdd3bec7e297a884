//===- SelfTime.cpp - Dividing time by samples ----------------------------===//

#include "analysis/tree/SelfTime.h"

#include "absl/numeric/int128.h"

namespace jitscope {

std::vector<uint64_t> computeSelfTimes(const Thread &T) {
  std::vector<uint64_t> SelfNs;
  SelfNs.reserve(T.Nodes.size());
  for (const Node &N : T.Nodes)
    SelfNs.push_back(N.ExactNs + N.SharedNs);

  std::vector<absl::uint128> OwnerWeights(T.Nodes.size());
  for (const Sample &S : T.Samples)
    OwnerWeights[S.Owner] += S.WeightNs;

  for (const Sample &S : T.Samples) {
    if (S.WeightNs == 0)
      continue;
    // Rounding down leaves the odd nanoseconds with the owner.
    auto ShareNs = uint64_t(absl::uint128(T.Nodes[S.Owner].SharedNs) *
                            S.WeightNs / OwnerWeights[S.Owner]);
    SelfNs[S.Owner] -= ShareNs;
    SelfNs[S.Node] += ShareNs;
  }
  return SelfNs;
}

} // namespace jitscope
