//===- FunctionTotals.h - Figures per function or signature -----*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_FUNCTIONTOTALS_H
#define JITSCOPE_ANALYSIS_FUNCTIONTOTALS_H

#include "analysis/tree/Measures.h"
#include "analysis/tree/MergedTree.h"

namespace jitscope {

struct FunctionTotal : Figures {
  /// Index in the catalog.
  size_t Subject = 0;
  /// Without the functions that were compiled on its behalf.
  uint64_t CompileNs = 0;
  /// The part of that which is not a second compilation, made to add probes.
  uint64_t FirstCompileNs = 0;
  /// False if the profile lacks the compilation of some of its code.
  bool CompileIsMeasured = true;
  Measures Measured;
};

/// Marks the branches that have no ancestor with the same subject.
std::vector<bool> findOutermost(const std::vector<Branch> &Tree,
                                size_t SubjectCount);

/// Covers the user's functions that ran, were compiled or were skipped. Under
/// recursion, a moment counts once towards a function's total.
std::vector<FunctionTotal>
computeFunctionTotals(const Profile &P, const std::vector<Branch> &Tree,
                      const Catalog &Subjects);

} // namespace jitscope

#endif
