//===- LineWriter.h - The profile's records of source lines -----*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_LINEWRITER_H
#define JITSCOPE_RUNTIME_LINEWRITER_H

#include "runtime/snapshot/ProcessSnapshot.h"

namespace jitscope::runtime {

/// Writes the sampled places, and the sources that were sampled or counted.
void writeLines(std::string &Out, const ProcessSnapshot &Snapshot,
                const BlockCounts &Counts);

} // namespace jitscope::runtime

#endif
