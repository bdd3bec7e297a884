//===- Stream.h - Files that are written to, and not replaced ---*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_STREAM_H
#define JITSCOPE_RUNTIME_STREAM_H

#include <filesystem>
#include <optional>
#include <string_view>
#include <sys/types.h>

namespace jitscope::runtime {

/// Returns 0 or an errno value, and raises no signal. A signal handler may call
/// this.
int writeAll(int File, std::string_view Contents);

/// Unlike std::filesystem::canonical, this also follows a link to a file yet to
/// be made. It stops at a link that stands for a descriptor, such as /dev/fd/3.
std::filesystem::path followLinks(std::filesystem::path Path);

/// The descriptor that \p Path stands for, as /dev/stderr does. The file that
/// standard output or error goes to also counts, under any name.
std::optional<int> findDescriptor(const std::filesystem::path &Path);

/// Whether it is a descriptor, a pipe or a device. Those cannot take back what
/// they were given.
bool isStream(const std::filesystem::path &Path);

/// Remembers what a descriptor leads to. A program may close its standard
/// error, and the next file that it opens then gets the same number.
class WatchedDescriptor {
public:
  explicit WatchedDescriptor(int File) : File(File), Original(identify(File)) {}

  /// A signal handler may call this.
  bool isUnchanged() const { return Original && identify(File) == Original; }

private:
  using Identity = std::optional<std::pair<dev_t, ino_t>>;
  static Identity identify(int File);

  int File;
  Identity Original;
};

} // namespace jitscope::runtime

#endif
