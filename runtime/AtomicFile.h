//===- AtomicFile.h - Replacing a file, or leaving it whole -----*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_ATOMICFILE_H
#define JITSCOPE_RUNTIME_ATOMICFILE_H

#include <filesystem>
#include <string_view>

namespace jitscope::runtime {

/// Returns 0 or an errno value. A link is followed, not replaced, and a device
/// or a pipe is simply written to.
int writeAtomically(const std::filesystem::path &Path,
                    std::string_view Contents);

} // namespace jitscope::runtime

#endif
