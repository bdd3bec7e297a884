//===- AtomicFile.cpp - Replacing a file, or leaving it whole -------------===//

#include "runtime/AtomicFile.h"
#include "runtime/Clock.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace jitscope::runtime {

static int writeAll(int File, std::string_view Contents) {
  while (!Contents.empty()) {
    ssize_t Written = write(File, Contents.data(), Contents.size());
    if (Written >= 0)
      Contents.remove_prefix(Written);
    else if (errno != EINTR)
      return errno;
  }
  return 0;
}

/// Returns the first error, if closing is not the first.
static int closeAfter(int File, int Error) {
  return close(File) != 0 && !Error ? errno : Error;
}

/// Unlike fs::canonical, this also follows a link to a file yet to be made.
static fs::path followLinks(fs::path Path) {
  constexpr int MaxLinks = 40;
  std::error_code NotALink;
  for (int I = 0; I < MaxLinks; ++I) {
    fs::path Target = fs::read_symlink(Path, NotALink);
    if (NotALink)
      break;
    Path = Path.parent_path() / Target;
  }
  return Path;
}

int writeAtomically(const fs::path &Path, std::string_view Contents) {
  struct stat Existing;
  bool Exists = stat(Path.c_str(), &Existing) == 0;
  if (Exists && !S_ISREG(Existing.st_mode)) {
    int File = open(Path.c_str(), O_WRONLY | O_CLOEXEC);
    return File < 0 ? errno : closeAfter(File, writeAll(File, Contents));
  }

  fs::path Target = followLinks(Path);
  fs::path Temporary =
      Target.parent_path() / (".jitscope-" + std::to_string(getpid()) + "-" +
                              std::to_string(now()) + ".tmp");
  int File = open(Temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                  Exists ? Existing.st_mode & 0777 : 0666);
  if (File < 0)
    return errno;
  int Error = writeAll(File, Contents);
  // Without this, a crash of the machine could leave an empty file in place.
  if (!Error && fsync(File) != 0 && errno != EINVAL)
    Error = errno;
  Error = closeAfter(File, Error);
  if (!Error && rename(Temporary.c_str(), Target.c_str()) != 0)
    Error = errno;
  if (Error)
    unlink(Temporary.c_str());
  return Error;
}

} // namespace jitscope::runtime
