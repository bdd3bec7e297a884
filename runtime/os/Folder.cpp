//===- Folder.cpp - Reading a folder without malloc -----------------------===//

#include "runtime/os/Folder.h"

#include <cerrno>
#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace jitscope::runtime {

namespace {
struct OpenFile {
  explicit OpenFile(const char *Path)
      : File(open(Path, O_RDONLY | O_CLOEXEC)) {}
  ~OpenFile() {
    if (File >= 0)
      close(File);
  }
  OpenFile(const OpenFile &) = delete;
  OpenFile &operator=(const OpenFile &) = delete;

  int File;
};
} // namespace

void forEachName(const char *Folder,
                 const std::function<void(const char *)> &Visit) {
  OpenFile Opened(Folder);
  alignas(dirent64) char Entries[2048];
  for (ssize_t Size = 0; (Size = syscall(SYS_getdents64, Opened.File, Entries,
                                         sizeof(Entries))) > 0;)
    for (ssize_t At = 0; At < Size;) {
      const auto &Entry = *reinterpret_cast<const dirent64 *>(Entries + At);
      At += Entry.d_reclen;
      if (std::string_view Name = Entry.d_name; Name != "." && Name != "..")
        Visit(Entry.d_name);
    }
}

std::optional<std::string> readWholeFile(const char *Path) {
  OpenFile Opened(Path);
  std::string Contents;
  char Buffer[4096];
  for (ssize_t Size = 0;
       (Size = read(Opened.File, Buffer, sizeof(Buffer))) != 0;)
    if (Size > 0)
      Contents.append(Buffer, Size);
    else if (errno != EINTR)
      return std::nullopt;
  return Contents;
}

} // namespace jitscope::runtime
