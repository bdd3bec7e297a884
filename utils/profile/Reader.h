//===- Reader.h - Reading a profile file ------------------------*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_READER_H
#define JITSCOPE_PROFILE_READER_H

#include "profile/Profile.h"

#include "absl/status/statusor.h"

#include <istream>

namespace jitscope {

/// Ignores the records and fields that it does not know.
absl::StatusOr<Profile> readProfile(std::istream &In);

/// The same, with the path in its errors. "-" is standard input.
absl::StatusOr<Profile> loadProfile(const std::string &Path);

} // namespace jitscope

#endif
