//===- Children.cpp - The profiles of child processes ---------------------===//

#include "runtime/format/Children.h"
#include "runtime/format/JsonLine.h"
#include "runtime/os/Folder.h"
#include "schema/Ending.h"
#include "schema/Message.h"

#include <set>

namespace jitscope::runtime {

void ChildProfiles::appendTo(std::string &Profile) const {
  std::string End;
  beginRecord(End, record::End).end();
  // A set, since a listing may show a file twice while it is being replaced.
  std::set<std::filesystem::path> Files;
  std::error_code Missing;
  for (const std::filesystem::path &File : Expected)
    if (!std::filesystem::exists(File.string() + ".pending", Missing))
      Files.insert(File);
  forEachName(Folder.c_str(), [&](std::string_view Name) {
    if (Name.ends_with(".jitscope"))
      Files.insert(Folder / Name);
  });

  Profile.resize(Profile.size() - End.size());
  size_t Lost = 0;
  for (const std::filesystem::path &File : Files) {
    // A child only checks on its own children. The first process takes them in.
    if (Folder.empty()) {
      Lost += !exists(File, Missing);
      continue;
    }
    std::optional<std::string> Child = readWholeFile(File.c_str());
    if (Child && Child->empty())
      beginRecord(Profile, record::Process)
          .text(field::Incomplete, EndingNames[size_t(Ending::Checkpoint)])
          .end();
    else if (Child && Child->ends_with(End))
      Profile += std::string_view(*Child)
                     .substr(0, Child->size() - End.size())
                     .substr(Child->find('\n') + 1);
    else
      ++Lost;
  }
  if (Lost)
    beginRecord(Profile, record::Warning)
        .message(field::Text,
                 Message(Code::ChildrenLost, {std::to_string(Lost)}).pack())
        .end();
  Profile += End;
}

void ChildProfiles::removeFolder() const {
  // A child that is still running may add a file meanwhile.
  std::error_code Failure;
  for (int Attempt = 0; Attempt < 3 && exists(Folder, Failure); ++Attempt) {
    forEachName(Folder.c_str(),
                [&](const char *Name) { remove(Folder / Name, Failure); });
    remove(Folder, Failure);
  }
}

} // namespace jitscope::runtime
