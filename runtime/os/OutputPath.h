//===- OutputPath.h - Where a profile goes ----------------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_OUTPUTPATH_H
#define JITSCOPE_RUNTIME_OUTPUTPATH_H

#include <filesystem>
#include <string>

namespace jitscope::runtime {

/// Fills in {host}, {pid} and {rank}, and makes the path absolute, as the
/// program may change directory. Throws std::runtime_error, with the cause for
/// the user, if the file could not be written.
std::filesystem::path resolveOutputPath(std::string Pattern);

} // namespace jitscope::runtime

#endif
