//===- ProgramBuilder.h - Joining calls and samples -------------*- C++ -*-===//
//
// Jitted code, regions and compilations keep their measured times, and go under
// the Python stacks that started them. Samples divide only what is left: each
// region's own time, and the time outside all regions.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_ANALYSIS_PROGRAMBUILDER_H
#define JITSCOPE_ANALYSIS_PROGRAMBUILDER_H

#include "analysis/program/ProgramTree.h"
#include "analysis/tree/WallTime.h"

namespace jitscope {

/// Sums all threads. \p Entered is the forest, merged by \p Subjects with its
/// entries apart.
ProgramTree buildProgramTree(const Profile &P,
                             const std::vector<PlacedNode> &Forest,
                             const std::vector<Branch> &Entered,
                             const Catalog &Subjects, const WallTime &Time,
                             Libraries How);

} // namespace jitscope

#endif
