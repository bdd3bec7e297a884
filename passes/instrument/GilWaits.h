//===- GilWaits.h - Timing calls that take Python's lock --------*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_GILWAITS_H
#define JITSCOPE_INSTRUMENT_GILWAITS_H

#include "instrument/Descriptors.h"
#include "instrument/Placement.h"

namespace jitscope {

/// Puts an entry and an exit probe around each call from \p F to a
/// "jitscope-takes-gil" function that has none yet. A wrapper in the runtime
/// would not do: as Python shuts down, such a call ends its thread by
/// unwinding.
void timeGilWaits(llvm::Function &F, const ProbePlan &Plan,
                  DescriptorBuilder &Descriptors);

} // namespace jitscope

#endif
