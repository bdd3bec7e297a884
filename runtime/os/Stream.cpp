//===- Stream.cpp - Files that are written to, and not replaced -----------===//

#include "runtime/os/Stream.h"
#include "runtime/os/SignalScopes.h"

#include <cerrno>
#include <charconv>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jitscope::runtime {

int writeAll(int File, std::string_view Contents) {
  WithoutWriteSignals Quietly;
  while (!Contents.empty()) {
    ssize_t Written = write(File, Contents.data(), Contents.size());
    if (Written >= 0) {
      Contents.remove_prefix(Written);
    } else if (errno == EAGAIN) {
      // The program has made this descriptor non-blocking.
      pollfd Writable{.fd = File, .events = POLLOUT};
      poll(&Writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

static bool standsForDescriptor(const std::filesystem::path &Path) {
  std::error_code Missing;
  return equivalent(Path.parent_path(), "/proc/self/fd", Missing);
}

std::filesystem::path followLinks(std::filesystem::path Path) {
  constexpr int MaxLinks = 40;
  std::error_code NotALink;
  for (int I = 0; I < MaxLinks && !standsForDescriptor(Path); ++I) {
    std::filesystem::path Target = read_symlink(Path, NotALink);
    if (NotALink)
      break;
    Path = Path.parent_path() / Target;
  }
  return Path;
}

std::optional<int> findDescriptor(const std::filesystem::path &Path) {
  if (std::filesystem::path Link = followLinks(Path);
      standsForDescriptor(Link)) {
    std::string Name = Link.filename();
    int File = -1;
    std::from_chars(Name.data(), Name.data() + Name.size(), File);
    return File;
  }
  struct stat Named;
  if (stat(Path.c_str(), &Named) != 0 || !S_ISREG(Named.st_mode))
    return std::nullopt;
  for (int File : {STDOUT_FILENO, STDERR_FILENO})
    if (struct stat Open; fstat(File, &Open) == 0 &&
                          Open.st_dev == Named.st_dev &&
                          Open.st_ino == Named.st_ino)
      return File;
  return std::nullopt;
}

bool isStream(const std::filesystem::path &Path) {
  std::error_code Missing;
  return is_other(Path, Missing) || findDescriptor(Path);
}

WatchedDescriptor::Identity WatchedDescriptor::identify(int File) {
  struct stat Status;
  if (fstat(File, &Status) != 0)
    return std::nullopt;
  return std::pair(Status.st_dev, Status.st_ino);
}

} // namespace jitscope::runtime
