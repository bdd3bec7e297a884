//===- AtomicFile.cpp - Replacing a file, or leaving it whole -------------===//

#include "runtime/os/AtomicFile.h"
#include "runtime/os/Clock.h"
#include "runtime/os/Stream.h"
#include "runtime/os/System.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <tuple>
#include <unistd.h>
#include <utility>

namespace fs = std::filesystem;

namespace jitscope::runtime {

/// The mode given to open() would be narrowed by the umask. The rest is as far
/// as the system allows: only root can keep another user as the owner.
static void copyPermissions(const fs::path &From, const struct stat &Status,
                            int To) {
  if (fchown(To, Status.st_uid, Status.st_gid) != 0)
    std::ignore = fchown(To, uid_t(-1), Status.st_gid);
  fchmod(To, Status.st_mode & ACCESSPERMS);
  constexpr const char *AccessList = "system.posix_acl_access";
  char Entries[4096];
  if (ssize_t Size =
          getxattr(From.c_str(), AccessList, Entries, sizeof(Entries));
      Size > 0)
    fsetxattr(To, AccessList, Entries, Size, 0);
}

AtomicFile::AtomicFile(const fs::path &Path) {
  if (isStream(Path)) {
    // Opened again by name, a file would be written over from its start.
    std::optional<int> Open = findDescriptor(Path);
    File = Open ? fcntl(*Open, F_DUPFD_CLOEXEC, 0)
                : open(Path.c_str(), O_WRONLY | O_CLOEXEC);
    noteFailure(File < 0);
    return;
  }

  Target = followLinks(Path);
  Temporary =
      Target.parent_path() / (".jitscope-" + std::to_string(getThreadId()) +
                              "-" + std::to_string(now()) + ".tmp");
  struct stat Existing;
  bool Exists = stat(Target.c_str(), &Existing) == 0;
  File = open(Temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
              Exists ? 0600 : 0666);
  noteFailure(File < 0);
  if (Exists && !Error)
    copyPermissions(Target, Existing, File);
}

AtomicFile::~AtomicFile() {
  if (File >= 0)
    close(File);
  if (!Temporary.empty())
    unlink(Temporary.c_str());
}

void AtomicFile::noteFailure(bool HasFailed) {
  if (HasFailed && !Error)
    Error = errno;
}

void AtomicFile::write(std::string_view Piece) {
  if (!Error)
    Error = writeAll(File, Piece);
}

int AtomicFile::commit() {
  bool Replaces = !Target.empty();
  // Without this, a crash of the machine could leave an empty file in place.
  if (Replaces && !Error)
    noteFailure(fsync(File) != 0 && errno != EINVAL);
  noteFailure(close(std::exchange(File, -1)) != 0);
  if (Replaces && !Error)
    noteFailure(rename(Temporary.c_str(), Target.c_str()) != 0);
  return Error;
}

int writeAtomically(const fs::path &Path, std::string_view Contents) {
  AtomicFile File(Path);
  File.write(Contents);
  return File.commit();
}

} // namespace jitscope::runtime
