//===- Folder.h - Reading a folder without malloc ---------------*- C++ -*-===//
//
// opendir and fopen call malloc, which EmergencyHeap.h rules out.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_FOLDER_H
#define JITSCOPE_RUNTIME_FOLDER_H

#include <functional>
#include <optional>
#include <string>

namespace jitscope::runtime {

/// Leaves out "." and "..". A folder that cannot be opened is empty.
void forEachName(const char *Folder,
                 const std::function<void(const char *)> &Visit);

std::optional<std::string> readWholeFile(const char *Path);

} // namespace jitscope::runtime

#endif
