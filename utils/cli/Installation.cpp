//===- Installation.cpp - Where the other parts of jitscope are -----------===//

#include "Installation.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include <fstream>
#include <unistd.h>

namespace fs = std::filesystem;

namespace jitscope {

static constexpr const char *Launcher = "jitscope-python";

std::optional<fs::path> findSibling(const std::string &Name) {
  std::error_code Missing;
  fs::path Path =
      fs::read_symlink("/proc/self/exe", Missing).replace_filename(Name);
  if (Missing || !fs::exists(Path, Missing))
    return std::nullopt;
  return Path.lexically_normal();
}

/// Gives up on anything but a plain path, such as an installer's shell trick
/// for a path with a space in it.
static std::optional<std::string> readInterpreter(const fs::path &Script) {
  std::string Line;
  std::getline(std::ifstream(Script), Line);
  if (!Line.starts_with("#!/") || absl::StrContains(Line, ' ') ||
      !fs::path(Line).filename().string().starts_with("python"))
    return std::nullopt;
  return Line.substr(2);
}

std::optional<Python> findPython() {
  const char *Command = getenv("_JITSCOPE_PYTHON");
  const char *Given = getenv("_JITSCOPE_BOOTSTRAP");
  if (Command && Given)
    return Python{absl::StrSplit(Command, '\n'), Given};

  std::optional<fs::path> Script = findSibling(Launcher);
  std::optional<fs::path> Bootstrap = findSibling("../share/jitscope");
  if (!Script || !Bootstrap || absl::StrContains(Bootstrap->string(), ':'))
    return std::nullopt;
  if (std::optional<std::string> Interpreter = readInterpreter(*Script))
    return Python{{*Interpreter}, *Bootstrap};
  return std::nullopt;
}

void handOverToLauncher(char **Arguments) {
  if (std::optional<fs::path> Script = findSibling(Launcher))
    execv(Script->c_str(), Arguments);
}

} // namespace jitscope
