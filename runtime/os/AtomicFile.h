//===- AtomicFile.h - Replacing a file, or leaving it whole -----*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_ATOMICFILE_H
#define JITSCOPE_RUNTIME_ATOMICFILE_H

#include <filesystem>
#include <string_view>

namespace jitscope::runtime {

/// Takes a file's new contents piece by piece. The earlier file stays whole
/// until commit() succeeds, and the new one gets its permissions. A link is
/// followed, not replaced, and a stream (see isStream) is simply written to.
class AtomicFile {
public:
  explicit AtomicFile(const std::filesystem::path &Path);
  ~AtomicFile();
  AtomicFile(const AtomicFile &) = delete;
  AtomicFile &operator=(const AtomicFile &) = delete;

  void write(std::string_view Piece);

  /// Returns 0, or the errno value of the first step that failed.
  int commit();

private:
  void noteFailure(bool HasFailed);

  int File = -1;
  int Error = 0;
  /// Both are empty for a stream.
  std::filesystem::path Target;
  std::filesystem::path Temporary;
};

/// The same, in one step.
int writeAtomically(const std::filesystem::path &Path,
                    std::string_view Contents);

} // namespace jitscope::runtime

#endif
