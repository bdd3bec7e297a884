//===- CompileCosts.h - What compiling each function cost -------*- C++ -*-===//

#ifndef JITSCOPE_FINDINGS_COMPILECOSTS_H
#define JITSCOPE_FINDINGS_COMPILECOSTS_H

#include "findings/Rules.h"

#include <set>

namespace jitscope {

/// Some of a function's compilations.
struct CompileShare {
  uint64_t Count = 0;
  /// With the functions that were compiled on its behalf, for which it alone is
  /// to blame.
  uint64_t Ns = 0;
  std::set<size_t> Processes;
  const Compilation *Latest = nullptr;
};

/// Covers the compilations that succeeded, and did not come from a cache.
struct CompileCost {
  Finding report(const CompileShare &Share, std::string_view Problem,
                 std::string Advice, std::string OfSeveral) const;

  const Subject *Compiled;
  const FunctionTotal *Total;
  uint64_t Count = 0;
  uint64_t Ns = 0;
  /// No compilation is in more than one of these shares.
  CompileShare NeverCalled, DefinedAgain, AlwaysMissed;
  /// What turning the cache on would save, apart from those.
  uint64_t UncachedNs = 0;
  /// What went to compilations that the cache refused, and its latest reason.
  uint64_t UncacheableNs = 0;
  std::string WhyUncacheable;
  std::set<std::string> Signatures;

  bool isOfJax() const { return hasTrait(Compiled->Kind, RoleInfo::Imported); }
};

/// Only for functions that people wrote in Python, as the remedies edit them.
std::vector<CompileCost> computeCompileCosts(Analysis &A);

/// Those with a share of that kind, or none if all of them together are slight.
std::vector<CompileCost> selectCosts(Analysis &A,
                                     CompileShare CompileCost::*Share);

} // namespace jitscope

#endif
