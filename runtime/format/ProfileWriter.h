//===- ProfileWriter.h - The profile file's contents ------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_PROFILEWRITER_H
#define JITSCOPE_RUNTIME_PROFILEWRITER_H

#include "runtime/snapshot/ProcessSnapshot.h"

namespace jitscope::runtime {

/// Serialises a snapshot as docs/file-format.md describes.
std::string formatProfile(const ProcessSnapshot &Snapshot);

} // namespace jitscope::runtime

#endif
