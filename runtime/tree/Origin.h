//===- Origin.h - Where generated code comes from ---------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_ORIGIN_H
#define JITSCOPE_RUNTIME_ORIGIN_H

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace jitscope::runtime {

/// A variable of the user's that a generated function computes. It is no part
/// of the function's description, since that is cached with the code, and one
/// model may load what another has compiled.
struct Origin {
  /// The function only uses the variable.
  bool IsInput = false;
  std::string File;
  uint32_t Line = 0;
  std::string Variable;

  auto operator<=>(const Origin &) const = default;
};

/// By the function's name and file.
using OriginTable =
    std::map<std::pair<std::string, std::string>, std::set<Origin>>;

} // namespace jitscope::runtime

#endif
