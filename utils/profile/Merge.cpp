//===- Merge.cpp - Several profiles as one --------------------------------===//

#include "profile/Merge.h"
#include "profile/Reader.h"
#include "profile/Record.h"
#include "schema/Records.h"

#include "absl/strings/ascii.h"

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace jitscope {

static size_t hashText(std::string_view Text) {
  return std::hash<std::string_view>()(Text);
}

absl::Status Merger::add(const std::string &Path) {
  std::error_code Missing;
  if (Path == "-" || std::filesystem::is_other(Path, Missing))
    return absl::InvalidArgumentError(
        Path + ": merging needs files that it can read twice");
  if (absl::Status Read = loadProfile(Path).status(); !Read.ok())
    return Read;
  size_t File = Paths.size();
  Paths.push_back(Path);
  std::ostringstream Whole;
  Whole << std::ifstream(Path, std::ios::binary).rdbuf();
  std::string_view Text = Whole.view();

  size_t First = Sections.size();
  size_t Start = Text.find('\n') + 1;
  Sections.push_back({.File = File, .Offset = Start});
  bool HasProcess = false;
  for (size_t End = 0; Start < Text.size(); Start = End + 1) {
    End = std::min(Text.find('\n', Start), Text.size());
    Record R(Text.substr(Start, End - Start));
    std::string Type = R.getText(field::Type);
    if (Type == record::End)
      break;
    if (Type == record::Process && std::exchange(HasProcess, true))
      Sections.push_back({.File = File, .Offset = Start});
    if (Type == record::Process)
      Sections.back().StartUnixNs = R.getPosition(field::StartUnixNs);
    Sections.back().Size = End + 1 - Sections.back().Offset;
  }
  for (size_t I = First; I < Sections.size(); ++I)
    Sections[I].Hash =
        hashText(Text.substr(Sections[I].Offset, Sections[I].Size));
  return absl::OkStatus();
}

absl::StatusOr<size_t> Merger::write(std::ostream &Out) {
  std::ranges::sort(Sections, std::less(), &Section::getOrder);

  Out << nlohmann::ordered_json{{field::Format, FormatName},
                                {field::Version, NewestVersion},
                                {field::Producer, "jitscope merge"}}
      << '\n';
  size_t Repeats = 0;
  for (const Section &S : Sections) {
    std::string Text(S.Size, '\0');
    std::ifstream(Paths[S.File], std::ios::binary)
        .seekg(std::streamoff(S.Offset))
        .read(Text.data(), std::streamsize(S.Size));
    if (hashText(Text) != S.Hash)
      return absl::DataLossError(Paths[S.File] +
                                 ": it changed while it was being merged");
    Repeats += &S != Sections.data() && (&S - 1)->getOrder() == S.getOrder();
    Out << Text;
  }
  Out << nlohmann::ordered_json{{field::Type, record::End}} << '\n';
  return Repeats;
}

} // namespace jitscope
