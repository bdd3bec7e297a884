//===- BriefCalls.h - Dividing time by the program counter ------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_BRIEFCALLS_H
#define JITSCOPE_RUNTIME_BRIEFCALLS_H

#include "runtime/snapshot/ThreadSnapshot.h"

namespace jitscope::runtime {

/// A *family* is a node with the brief nodes under it. The sampler's samples
/// say how much time a family took. This moves them between its members, to
/// where the samples of the program counter fell.
void timeBriefCalls(ThreadSnapshot &Snapshot);

} // namespace jitscope::runtime

#endif
