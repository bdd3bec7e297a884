//===- OutputFile.cpp - Writing a command's result ------------------------===//

#include "OutputFile.h"

#include "runtime/os/AtomicFile.h"

#include "absl/strings/str_cat.h"

#include <cstring>
#include <filesystem>
#include <iostream>

namespace fs = std::filesystem;

namespace jitscope {

static absl::Status cannotWrite(const std::string &What, int Error = errno) {
  return absl::DataLossError("cannot write " + What + ": " +
                             std::strerror(Error));
}

namespace {
/// It has no buffer, as the commands write their files in large pieces.
class AtomicFileBuffer : public std::streambuf {
public:
  explicit AtomicFileBuffer(runtime::AtomicFile &File) : File(File) {}

protected:
  std::streamsize xsputn(const char *Data, std::streamsize Size) override {
    File.write({Data, size_t(Size)});
    return Size;
  }
  int overflow(int Byte) override {
    File.write(std::string(1, char(Byte)));
    return Byte;
  }

private:
  runtime::AtomicFile &File;
};
} // namespace

absl::Status
writeOutput(const std::string &Path,
            const std::function<absl::Status(std::ostream &)> &Write) {
  if (Path == "-") {
    absl::Status Written = Write(std::cout);
    return !Written.ok() || std::cout.flush()
               ? Written
               : cannotWrite("to standard output");
  }
  runtime::AtomicFile File(Path);
  AtomicFileBuffer Buffer(File);
  std::ostream Out(&Buffer);
  if (absl::Status Written = Write(Out); !Written.ok())
    return Written;
  int Error = File.commit();
  return Error ? cannotWrite(Path, Error) : absl::OkStatus();
}

absl::Status checkNotInput(const std::string &Path, const std::string &What,
                           const std::vector<std::string> &Inputs) {
  std::error_code Missing;
  for (const std::string &Input : Inputs)
    if (Input != "-" && !Input.empty() && !Path.empty() &&
        !fs::is_other(Path, Missing) &&
        (fs::absolute(Input) == fs::absolute(Path) ||
         fs::equivalent(Input, Path, Missing)))
      return absl::InvalidArgumentError(
          absl::StrCat(What, " would overwrite ", Input));
  return absl::OkStatus();
}

} // namespace jitscope
