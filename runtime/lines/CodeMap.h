//===- CodeMap.h - From an address to a source line -------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_CODEMAP_H
#define JITSCOPE_RUNTIME_CODEMAP_H

#include "jitscope/lines.h"
#include "runtime/tree/FunctionTable.h"

#include <optional>
#include <span>

namespace jitscope::runtime {

struct Place {
  /// Index in the FunctionTable.
  uint32_t Function = 0;
  std::string File;
  uint32_t Line = 0;
  std::optional<uint32_t> InlinedAt;
};

/// Whether a word might point into known code. Safe in a signal handler.
bool mayBeCode(uintptr_t Address);

/// Callers hold the process's mutex.
class CodeMap {
public:
  explicit CodeMap(FunctionTable &Functions) : Functions(Functions) {}

  /// Returns false if its indices are out of range.
  bool add(const jitscope_code &Described, uintptr_t Start);

  /// Takes a program counter, and then words from the stack that may be return
  /// addresses. \p Running is the innermost probed function, if there is one.
  /// Returns an index in getSampled().
  std::optional<uint32_t> locate(std::span<const uintptr_t> Addresses,
                                 const Function *Running);

  const std::vector<Place> &getSampled() const { return Sampled; }

private:
  /// Most places are never sampled, and those stay out of the profile.
  struct KnownPlace {
    const Function *In;
    std::string File;
    uint32_t Line;
    KnownPlace *InlinedAt;
    std::optional<uint32_t> Sampled;
  };
  struct Section {
    uintptr_t End = 0;
    std::map<const jitscope_function *, Function> Functions;
    std::vector<KnownPlace> Places;
    std::vector<jitscope_range> Ranges;
  };

  KnownPlace *find(uintptr_t Address);
  bool canBeOnStack(const KnownPlace &Call, const Function *Running) const;
  uint32_t markSampled(KnownPlace &Known);

  FunctionTable &Functions;
  std::map<uintptr_t, Section> Sections;
  std::vector<Place> Sampled;
};

} // namespace jitscope::runtime

#endif
