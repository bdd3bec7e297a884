//===- LineTimes.h - Sampled time, by place ---------------------*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_LINETIMES_H
#define JITSCOPE_ANALYSIS_LINETIMES_H

#include "analysis/tree/Forest.h"

namespace jitscope {

struct PlaceTime {
  /// Index in Profile::Places.
  size_t Place = 0;
  /// Index in the forest.
  size_t Node = 0;
  uint64_t Samples = 0;
  uint64_t Ns = 0;
};

/// Samples leave out sleep. These are scaled as their nodes were, and never
/// add up to more than a node's self time. Takes a forest without the nodes of
/// addUnprobedFunctions.
std::vector<PlaceTime> computePlaceTimes(const Profile &P,
                                         const std::vector<PlacedNode> &Forest);

/// Moves the time of functions that have no probe into nodes of their own,
/// and notes what each node's time is made of.
void addUnprobedFunctions(const Profile &P, const std::vector<PlaceTime> &Times,
                          std::vector<PlacedNode> &Forest);

} // namespace jitscope

#endif
