//===- PerfFiles.h - Describing jitted code to Linux's perf -----*- C++ -*-===//
//
// The *map*, /tmp/perf-PID.map, has each function's addresses and name, and is
// all that "perf report" needs. The *dump*, jit-PID.dump, adds the instructions
// and their lines, for "perf annotate".
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_PERFFILES_H
#define JITSCOPE_RUNTIME_PERFFILES_H

#include "jitscope/lines.h"

namespace jitscope::runtime {

/// \p Code is loaded at \p Start. Throws std::system_error. The caller holds
/// the process's mutex.
void addToPerfFiles(const jitscope_code &Code, uintptr_t Start,
                    const jitscope_extent &Function);

} // namespace jitscope::runtime

#endif
