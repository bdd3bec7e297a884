//===- SourceTable.h - The text of functions --------------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_SOURCETABLE_H
#define JITSCOPE_RUNTIME_SOURCETABLE_H

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>

namespace jitscope::runtime {

struct Source {
  std::string Text;
  /// Each is a line or a JITSCOPE_BRANCH.
  std::set<uint32_t> CountableLines;
  /// Another text was given earlier, as when a module is edited and reloaded.
  bool HasChanged = false;
};

/// By name, file and first line.
using SourceKey = std::tuple<std::string, std::string, uint32_t>;
using SourceTable = std::map<SourceKey, Source>;

} // namespace jitscope::runtime

#endif
