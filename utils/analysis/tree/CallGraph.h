//===- CallGraph.h - Who calls whom, whatever the path ----------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_CALLGRAPH_H
#define JITSCOPE_ANALYSIS_CALLGRAPH_H

#include "analysis/tree/MergedTree.h"

namespace jitscope {

struct Edge {
  /// Indices in the catalog. No caller stands for uncompiled code.
  std::optional<size_t> Caller;
  size_t Callee = 0;
  uint64_t Calls = 0;
  /// Those made while the callee was not running already.
  uint64_t FirstCalls = 0;
  bool CallsAreComplete = true;
  /// Over a callee's edges, these add up to its own figures. So a recursive
  /// call has no total: the first call holds it.
  uint64_t SelfNs = 0;
  uint64_t TotalNs = 0;
  bool IsEstimated = false;
};

/// In order of the callers.
std::vector<Edge> computeEdges(const std::vector<Branch> &Tree,
                               size_t SubjectCount);

} // namespace jitscope

#endif
