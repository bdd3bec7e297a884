//===- Placement.h - Where one thread's calls and regions go ----*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_PLACEMENT_H
#define JITSCOPE_ANALYSIS_PLACEMENT_H

#include "analysis/program/Rows.h"

namespace jitscope {

/// A call that was timed has a site, and goes there. Those that were only
/// counted share a node without one. Its *siblings* are the nodes of the same
/// function, under the same parent, that have sites.
class Placement {
public:
  Placement(const Profile &P, const Thread &T, const Catalog &Subjects,
            const std::vector<bool> &IsJitted, ProgramRows &Rows);

  /// The innermost region that Python had open at \p Index, which may be
  /// itself.
  std::optional<size_t> findRegion(std::optional<size_t> Index) const {
    return Index ? RegionOf[*Index] : std::nullopt;
  }

  /// Where a stack leads that ran at that node.
  ProgramRows::Place locate(std::optional<size_t> Index,
                            std::optional<size_t> Frame);

  /// One of the rows between which an entry's time is divided.
  struct Share {
    uint64_t of(uint64_t Ns) const;

    size_t Row = 0;
    std::optional<size_t> Frame;
    /// It gets the weights from the first up to the second, out of the third.
    uint64_t FromWeight = 0;
    uint64_t ToWeight = 1;
    uint64_t WholeWeight = 1;
  };
  struct Division {
    std::vector<Share> Shares;
    /// No call's own stack says where it was made.
    bool IsEstimated = false;
    /// Its calls may belong to more rows than one, or to another.
    bool HasSeveralCallers = false;
    uint64_t Samples = 0;
  };
  /// For a region or a function that uncompiled code has entered.
  Division divide(size_t Index);

private:
  const std::vector<size_t> &getSiblings(size_t Index) const;
  std::optional<size_t> findLikeliestSite(size_t Index) const;
  Share place(size_t Index, std::optional<size_t> Site);

  const Profile &P;
  const Thread &T;
  const Catalog &Subjects;
  ProgramRows &Rows;
  std::vector<std::optional<size_t>> RegionOf;
  /// By the parent and the function.
  absl::flat_hash_map<std::pair<size_t, size_t>, std::vector<size_t>> Siblings;
  /// These two are by node.
  absl::flat_hash_map<size_t, std::vector<const StackSample *>> CallSamples;
  absl::flat_hash_map<size_t, Share> Regions;
};

} // namespace jitscope

#endif
