//===- Headline.h - The summary's division of the wall time -----*- C++ -*-===//

#ifndef JITSCOPE_REPORT_HEADLINE_H
#define JITSCOPE_REPORT_HEADLINE_H

#include "analysis/Analysis.h"
#include "text/Text.h"
#include "text/Units.h"

#include <ostream>

namespace jitscope {

Mark getMark(const BusyTime &Busy);

/// Of all processes. Absent unless each of them measured it.
std::optional<uint64_t> sumCpuNs(const Profile &P);

struct WrittenHeadline {
  size_t Lines = 0;
  /// The longest mark of an estimate that it has.
  Mark Longest = Mark::Measured;
};
WrittenHeadline writeHeadline(std::ostream &Out, Analysis &A, Palette Colours);

} // namespace jitscope

#endif
