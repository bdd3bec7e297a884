//===- UnseenCompilations.h - Code that was compiled out of sight -*- C++
//-*-===//

#ifndef JITSCOPE_ANALYSIS_UNSEENCOMPILATIONS_H
#define JITSCOPE_ANALYSIS_UNSEENCOMPILATIONS_H

#include "analysis/tree/Catalog.h"
#include "analysis/tree/CompileTimes.h"

namespace jitscope {

/// For each subject: whether the profile lacks the compilation of some of its
/// code. That code was compiled before profiling began, or as part of a module
/// or a caller. No record says so, but the code is there, and either it has no
/// compilation of its own or only the one that added probes to it.
std::vector<bool> findUnseenCompilations(const Profile &P,
                                         const std::vector<CompileTime> &Times,
                                         const Catalog &Subjects);

} // namespace jitscope

#endif
