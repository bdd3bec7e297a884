//===- CompileCosts.h - What compiling each function cost -------*- C++ -*-===//

#ifndef JITSCOPE_FINDINGS_COMPILECOSTS_H
#define JITSCOPE_FINDINGS_COMPILECOSTS_H

#include "analysis/Analysis.h"

#include <set>

namespace jitscope {

/// Covers the compilations that succeeded, and did not come from a cache.
struct CompileCost {
  const Subject *Compiled;
  const FunctionTotal *Total;
  uint64_t Ns = 0;
  /// What turning the cache on would save.
  uint64_t UncachedNs = 0;
  /// What went to compilations that the cache refused, and its latest reason.
  uint64_t UncacheableNs = 0;
  std::string WhyUncacheable;
  std::set<std::string> Signatures;

  bool isOfJax() const { return hasTrait(Compiled->Kind, RoleInfo::Imported); }
};

/// Only for Python's functions, since the remedies are for Python.
std::vector<CompileCost> computeCompileCosts(Analysis &A);

} // namespace jitscope

#endif
