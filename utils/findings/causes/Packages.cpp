//===- Packages.cpp - Whose code a file is --------------------------------===//

#include "findings/causes/Packages.h"

namespace jitscope {

std::string findPackage(std::string_view File) {
  for (std::string_view Folder : {"/site-packages/", "/dist-packages/"})
    if (size_t At = File.rfind(Folder); At != std::string_view::npos) {
      File.remove_prefix(At + Folder.size());
      return std::string(File.substr(0, File.find_first_of("/.")));
    }
  return "";
}

} // namespace jitscope
