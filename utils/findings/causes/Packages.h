//===- Packages.h - Whose code a file is ------------------------*- C++ -*-===//

#ifndef JITSCOPE_FINDINGS_PACKAGES_H
#define JITSCOPE_FINDINGS_PACKAGES_H

#include <string>

namespace jitscope {

/// The installed Python package that has the file, or empty for the user's own.
std::string findPackage(std::string_view File);

} // namespace jitscope

#endif
