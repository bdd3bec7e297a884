//===- Installation.cpp - Where the other parts of jitscope are -----------===//

#include "Installation.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include <cstring>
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

/// pip writes the bare path, spaces and all. Other installers may write a line
/// for the shell instead, which only running the script can make sense of.
static std::optional<std::string> readInterpreter(const fs::path &Script) {
  std::string Line;
  std::getline(std::ifstream(Script), Line);
  if (!Line.starts_with("#!/"))
    return std::nullopt;
  fs::path Path = Line.substr(2);
  if (!Path.filename().string().starts_with("python") ||
      access(Path.c_str(), X_OK) != 0)
    return std::nullopt;
  return Path;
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

absl::Status handOverToLauncher(char **Arguments, absl::Status IfNone) {
  std::optional<fs::path> Script = findSibling(Launcher);
  if (!Script)
    return IfNone;
  std::vector<std::string> Command = {*Script};
  if (std::optional<std::string> Interpreter = readInterpreter(*Script))
    Command.insert(Command.begin(), *Interpreter);
  while (*++Arguments)
    Command.emplace_back(*Arguments);
  return execute(std::move(Command));
}

absl::Status execute(std::vector<std::string> Command, std::string Path) {
  if (Path.empty())
    Path = Command[0];
  std::vector<char *> Arguments;
  Arguments.reserve(Command.size() + 1);
  for (std::string &Argument : Command)
    Arguments.push_back(Argument.data());
  Arguments.push_back(nullptr);
  // Like a shell, and unlike execv, this runs a script that has no "#!".
  execvp(Path.c_str(), Arguments.data());
  return absl::InvalidArgumentError("cannot start " + Path + ": " +
                                    std::strerror(errno));
}

} // namespace jitscope
