//===- PythonSlices.h - Python's calls, as samples suggest them -*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_PYTHONSLICES_H
#define JITSCOPE_ANALYSIS_PYTHONSLICES_H

#include "analysis/program/ProgramTree.h"

namespace jitscope {

struct PythonSlice {
  uint64_t StartNs = 0;
  uint64_t EndNs = 0;
  /// Index in Profile::Functions.
  size_t Function = 0;
};

/// A function is taken to run for as long as each sample finds it. The sites of
/// calls and compilations count as samples, which are exact.
std::vector<PythonSlice> findPythonSlices(const Profile &P, const Thread &T,
                                          Libraries Inner);

} // namespace jitscope

#endif
