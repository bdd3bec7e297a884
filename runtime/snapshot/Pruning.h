//===- Pruning.h - Leaving out what other recordings have seen --*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_PRUNING_H
#define JITSCOPE_RUNTIME_PRUNING_H

#include "runtime/snapshot/ProcessSnapshot.h"

namespace jitscope::runtime {

/// The process's tables hold every function, label, place and frame since it
/// began. A profile must not: it would grow with each one before it, and give
/// away their labels. This keeps those that the snapshot's threads refer to,
/// and renumbers. Skipped functions stay too, since they may have run unseen.
///
/// Until now, the snapshot's function indices are into \p AllFunctions.
void keepWhatIsUsed(ProcessSnapshot &Snapshot,
                    const std::vector<Function> &AllFunctions);

} // namespace jitscope::runtime

#endif
