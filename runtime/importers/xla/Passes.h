//===- Passes.h - Where XLA's compile time went -----------------*- C++ -*-===//

#ifndef JITSCOPE_XLA_PASSES_H
#define JITSCOPE_XLA_PASSES_H

#include "runtime/importers/xla/Trace.h"
#include "runtime/tree/CompileLog.h"

namespace jitscope::runtime::xla {

/// The compiler's events during \p Phase, which is on the line \p Caller.
std::vector<const Event *> findPasses(const Trace &Events, const Line &Caller,
                                      const Event &Phase);

/// Without the name of the module, which some have at the end.
std::string getPassName(const Event &Pass);

/// Self times by name: the largest, and then the rest as one.
std::vector<Compilation::Phase>
sumPasses(const std::vector<const Event *> &Passes);

} // namespace jitscope::runtime::xla

#endif
