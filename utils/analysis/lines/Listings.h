//===- Listings.h - Each function's source, with its figures ----*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_LISTINGS_H
#define JITSCOPE_ANALYSIS_LISTINGS_H

#include "analysis/lines/LineTimes.h"
#include "analysis/tree/Catalog.h"

#include <set>

namespace jitscope {

struct ListedLine {
  std::optional<std::string> Text;
  /// Absent for a line that cannot be counted.
  std::optional<uint64_t> Count;
  Evidence Time;
  WorkTimes MadeOf;
};

/// Covers all signatures of a function, in all processes.
struct Listing {
  std::string Name;
  std::string File;
  uint64_t FirstLine = 0;
  /// How often it started, if lines were counted.
  uint64_t Starts = 0;
  std::map<uint64_t, ListedLine> Lines;
  BranchCounts Branches;
  /// False if no process that has the function sampled lines.
  bool IsSampled = false;
  /// It also ran in a process that did not take the times or counts shown.
  bool IsPartial = false;
};

/// A function's file, first line and name.
using SourceKey = std::tuple<std::string, uint64_t, std::string>;

/// The functions that had more than one text, during a run or in merged runs.
/// Counts of two texts would fit neither, so their listings have none.
std::set<SourceKey> findEditedSources(const Profile &P);

/// In order of file and line.
std::vector<Listing> makeListings(const Profile &P, const Catalog &Functions,
                                  const std::vector<PlaceTime> &Times);

} // namespace jitscope

#endif
