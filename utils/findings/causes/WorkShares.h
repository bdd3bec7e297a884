//===- WorkShares.h - Functions ruled by one kind of work -------*- C++ -*-===//

#ifndef JITSCOPE_FINDINGS_WORKSHARES_H
#define JITSCOPE_FINDINGS_WORKSHARES_H

#include "findings/Rules.h"

namespace jitscope {

struct WorkShare {
  Finding report(std::string_view Problem, std::string Advice) const;

  const Listing *Function = nullptr;
  /// The one with the most of that work.
  uint64_t Line = 0;
  uint64_t Ns = 0;
  uint64_t WholeNs = 0;
  WorkTimes MadeOf;
  bool IsPython = false;
};

/// The functions in which \p Does takes at least \p Percent of the time of
/// their own lines.
std::vector<WorkShare> findWorkShares(Analysis &A, Work Does, unsigned Percent);

} // namespace jitscope

#endif
