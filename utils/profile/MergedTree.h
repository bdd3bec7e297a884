//===- MergedTree.h - The call tree that reports show -----------*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_MERGEDTREE_H
#define JITSCOPE_PROFILE_MERGEDTREE_H

#include "profile/Catalog.h"

namespace jitscope {

struct Figures {
  /// The calls that passed a probe.
  uint64_t Calls = 0;
  /// False if there may have been more.
  bool CallsAreComplete = true;
  uint64_t TotalNs = 0;
  uint64_t SelfNs = 0;
  /// Whether samples, rather than the clock, decided these.
  bool TotalIsEstimated = false;
  bool SelfIsEstimated = false;
};

struct Branch : Figures {
  std::optional<size_t> Parent;
  /// Index in the catalog.
  size_t Subject = 0;
};

/// Merges all threads, and folds wrappers and direct recursion into the
/// function itself. Parents come before their children.
std::vector<Branch> mergeTrees(const Profile &P, const Catalog &Subjects);

} // namespace jitscope

#endif
