//===- Children.cpp - The profiles of child processes ---------------------===//

#include "runtime/format/Children.h"
#include "runtime/format/JsonLine.h"
#include "schema/Ending.h"
#include "schema/Message.h"

#include <cstdio>
#include <optional>
#include <set>

namespace jitscope::runtime {

static std::optional<std::string>
readWholeFile(const std::filesystem::path &Path) {
  FILE *File = fopen(Path.c_str(), "re");
  if (!File)
    return std::nullopt;
  std::string Contents;
  char Buffer[4096];
  while (!feof(File) && !ferror(File))
    Contents.append(Buffer, fread(Buffer, 1, sizeof(Buffer), File));
  fclose(File);
  return Contents;
}

void ChildProfiles::appendTo(std::string &Profile) const {
  std::string End;
  beginRecord(End, record::End).end();
  // A set, since a listing may show a file twice while it is being replaced.
  std::set<std::filesystem::path> Files;
  std::error_code Missing;
  for (const std::filesystem::path &File : Expected)
    if (!std::filesystem::exists(File.string() + ".pending", Missing))
      Files.insert(File);
  for (const auto &Entry : std::filesystem::directory_iterator(Folder, Missing))
    if (Entry.path().extension() == ".jitscope")
      Files.insert(Entry.path());

  Profile.resize(Profile.size() - End.size());
  size_t Lost = 0;
  for (const std::filesystem::path &File : Files) {
    // A child only checks on its own children. The first process takes them in.
    if (Folder.empty()) {
      Lost += !exists(File, Missing);
      continue;
    }
    std::optional<std::string> Child = readWholeFile(File);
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
  for (int Attempt = 0; Attempt < 3 && exists(Folder, Failure); ++Attempt)
    remove_all(Folder, Failure);
}

} // namespace jitscope::runtime
