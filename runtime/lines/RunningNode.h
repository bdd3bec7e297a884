//===- RunningNode.h - From a sampled place to a node -----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_RUNNINGNODE_H
#define JITSCOPE_RUNTIME_RUNNINGNODE_H

#include "runtime/lines/CodeMap.h"
#include "runtime/tree/Node.h"

namespace jitscope::runtime {

/// Returns the node whose own instruction was at the place \p Sampled. That is
/// \p Current, unless only brief nodes lie between the two. It is never above
/// \p Owner. The caller holds the process's mutex.
const Node &findRunningNode(const Node &Current, const Node *Owner,
                            std::span<const Place> Places,
                            std::optional<uint32_t> Sampled);

} // namespace jitscope::runtime

#endif
