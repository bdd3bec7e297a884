//===- Merge.h - Several profiles as one ------------------------*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_MERGE_H
#define JITSCOPE_PROFILE_MERGE_H

#include "absl/status/statusor.h"

#include <ostream>
#include <string>
#include <vector>

namespace jitscope {

/// Copies every process of the files, in order of their starts, so no figure is
/// rounded and the files' order does not matter. It holds one file at a time.
class Merger {
public:
  /// Checks the file, and finds its processes.
  absl::Status add(const std::string &Path);

  /// Returns how many processes were there more than once.
  absl::StatusOr<size_t> write(std::ostream &Out);

private:
  /// A process's records, in one of the files.
  struct Section {
    auto getOrder() const { return std::pair(StartUnixNs, Hash); }

    uint64_t StartUnixNs = 0;
    size_t Hash = 0;
    size_t File = 0;
    size_t Offset = 0;
    size_t Size = 0;
  };

  std::vector<std::string> Paths;
  std::vector<Section> Sections;
};

} // namespace jitscope

#endif
