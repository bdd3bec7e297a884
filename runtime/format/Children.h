//===- Children.h - The profiles of child processes -------------*- C++ -*-===//
//
// Each descendant keeps a profile of its own up to date, in one shared folder.
// Its parent makes the file, which is empty until the first checkpoint. A
// pool's worker may never start, so its file ends in ".pending" until it does.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_CHILDREN_H
#define JITSCOPE_RUNTIME_CHILDREN_H

#include <filesystem>
#include <string>
#include <vector>

namespace jitscope::runtime {

struct ChildProfiles {
  /// Adds the children's processes to \p Profile, and a warning of those whose
  /// files have gone or cannot be read.
  void appendTo(std::string &Profile) const;

  void removeFolder() const;

  /// Empty unless this is the process that the user started.
  std::filesystem::path Folder;
  /// The files of this process's own children.
  std::vector<std::filesystem::path> Expected;
};

} // namespace jitscope::runtime

#endif
