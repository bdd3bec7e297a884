//===- Warnings.h - Why a profile may not be the whole truth ----*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_WARNINGS_H
#define JITSCOPE_ANALYSIS_WARNINGS_H

#include "profile/Profile.h"

#include <set>

namespace jitscope {

/// The host's own warnings, and one for each kind of loss that was counted.
std::vector<std::string> collectWarnings(const Profile &P);

/// The first of those: one for each process that was cut short.
std::vector<std::string> describeEarlyEnds(const Profile &P);

/// The different options that its processes were recorded with.
std::set<std::string> collectOptions(const Profile &P);

} // namespace jitscope

#endif
