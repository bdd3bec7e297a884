//===- OutputPath.h - Where a profile goes ----------------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_OUTPUTPATH_H
#define JITSCOPE_RUNTIME_OUTPUTPATH_H

#include <filesystem>
#include <string>

namespace jitscope::runtime {

/// Fills in {host}, {pid} and {rank}, and makes the path absolute, as the
/// program may change directory. Throws std::runtime_error, with the cause for
/// the user, if \p What could not be written there. It is better to say so now
/// than after an hour's run.
std::filesystem::path resolveOutputPath(std::string Pattern,
                                        const std::string &What);

} // namespace jitscope::runtime

#endif
