//===- RunningNode.cpp - From a sampled place to a node -------------------===//

#include "runtime/lines/RunningNode.h"

#include <algorithm>
#include <ranges>

namespace jitscope::runtime {

/// \p Functions lead from \p From to the instruction, and come innermost first.
static const Node &descend(const Node &From,
                           std::span<const uint32_t> Functions) {
  const Node *At = &From;
  for (uint32_t Function : std::views::reverse(Functions))
    // A function without a probe keeps no time, and may have no node.
    if (const Node *Callee = At->findChildOf(Function);
        Callee && Callee->IsBrief)
      At = &Callee->getTarget();
  return *At;
}

const Node &findRunningNode(const Node &Current, const Node *Owner,
                            std::span<const Place> Places,
                            std::optional<uint32_t> Sampled) {
  std::vector<uint32_t> Functions;
  for (; Sampled; Sampled = Places[*Sampled].InlinedAt)
    Functions.push_back(Places[*Sampled].Function);

  // The compiler may have moved a caller's instruction between the probes.
  for (const Node *At = &Current;; At = At->Parent) {
    if (auto Own = std::ranges::find(Functions, At->Function);
        Own != Functions.end())
      return descend(*At, {Functions.begin(), Own});
    if (!At->IsBrief || At == Owner)
      break;
  }
  // A callee that was not inlined runs for a moment before its probe has.
  return descend(Current, Functions);
}

} // namespace jitscope::runtime
