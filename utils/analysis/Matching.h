//===- Matching.h - Finding a function again in another run -----*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_MATCHING_H
#define JITSCOPE_ANALYSIS_MATCHING_H

#include "analysis/tree/Catalog.h"

namespace jitscope {

/// Indices in the two lists. One is absent for what only one run has.
using Match = std::pair<std::optional<size_t>, std::optional<size_t>>;

/// Lines move, folders differ, and generated names hold counters and addresses.
/// So each try relies on less, and takes what the ones before have left.
std::vector<Match> matchSubjects(const std::vector<const Subject *> &Old,
                                 const std::vector<const Subject *> &New);

} // namespace jitscope

#endif
