//===- Reader.cpp - Reading a profile file --------------------------------===//

#include "profile/Reader.h"
#include "profile/Builder.h"
#include "profile/Lines.h"
#include "profile/Record.h"
#include "schema/Records.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace jitscope {

static constexpr uintmax_t MaxFileBytes = uintmax_t(16) << 30;

static absl::Status refuseSize() {
  return absl::ResourceExhaustedError(
      "the file is over 16 GiB, which no profile is");
}

static absl::Status readHeader(std::istream &In) {
  if (In.peek() == EOF)
    return absl::InvalidArgumentError("the file is empty");
  // Bounded, since a foreign file need not have any line breaks.
  char Line[4096] = {};
  In.getline(Line, sizeof(Line));
  Record Header(Line);
  if (In.fail() || Header.getText(field::Format) != FormatName)
    return absl::InvalidArgumentError("not a jitscope profile");

  uint64_t Version = Header.getNumber(field::Version);
  if (Version == 0)
    return absl::DataLossError("the profile is damaged: it has no version");
  if (Version > NewestVersion)
    return absl::UnimplementedError(
        absl::StrCat("the profile has format version ", Version,
                     " and this jitscope reads "
                     "up to version ",
                     NewestVersion, "; upgrade jitscope"));
  return absl::OkStatus();
}

absl::StatusOr<Profile> readProfile(std::istream &In) {
  if (absl::Status Header = readHeader(In); !Header.ok())
    return Header;

  ProfileBuilder Builder;
  bool Ended = false;
  // So that no sum in a report can wrap round. It is 146 years.
  uint64_t Room = uint64_t(1) << 62;
  std::string Line;
  uintmax_t Bytes = 0;
  for (size_t Number = 2;; ++Number) {
    absl::StatusOr<bool> HasLine = readLine(In, Line);
    if (!HasLine.ok())
      return HasLine.status();
    if (!*HasLine)
      break;
    // A pipe cannot say its size beforehand.
    Bytes += Line.size();
    if (Bytes > MaxFileBytes)
      return refuseSize();
    if (absl::StripAsciiWhitespace(Line).empty())
      continue;
    Record R(Line);
    if (In.eof() && !Ended && !R.getProblem().empty())
      break;
    if (Ended)
      R.reject("it comes after the end");
    std::string Type = R.getText(field::Type);
    Builder.add(Type, R);
    if (R.getSum() > Room)
      R.reject("its figures are too large to add up");
    Room -= R.getSum();
    if (!R.getProblem().empty())
      return absl::DataLossError(absl::StrCat("the profile is damaged at line ",
                                              Number, ": ", R.getProblem()));
    Ended = Type == record::End;
  }
  if (!Ended)
    return absl::DataLossError("the profile is truncated");
  return Builder.take();
}

static absl::StatusOr<Profile> readFile(const std::string &Path) {
  std::error_code Ignored;
  if (std::filesystem::is_directory(Path, Ignored))
    return absl::InvalidArgumentError(std::strerror(EISDIR));
  if (uintmax_t Size = std::filesystem::file_size(Path, Ignored);
      !Ignored && Size > MaxFileBytes)
    return refuseSize();
  std::ifstream In(Path, std::ios::binary);
  if (!In)
    return absl::NotFoundError(std::strerror(errno));
  return readProfile(In);
}

absl::StatusOr<Profile> loadProfile(const std::string &Path) {
  if (Path == "-")
    return readProfile(std::cin);
  absl::StatusOr<Profile> Result = readFile(Path);
  if (Result.ok())
    return Result;
  return absl::Status(Result.status().code(),
                      absl::StrCat(Path, ": ", Result.status().message()));
}

} // namespace jitscope
