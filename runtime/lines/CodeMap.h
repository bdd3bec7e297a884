//===- CodeMap.h - From an address to a source line -------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_CODEMAP_H
#define JITSCOPE_RUNTIME_CODEMAP_H

#include "runtime/lines/LoadedCode.h"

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
class CodeMap final : public CodeListener {
public:
  explicit CodeMap(FunctionTable &Functions) : Functions(Functions) {}

  void codeLoaded(const std::shared_ptr<const LoadedCode> &Code) override;

  /// Takes a program counter, and then words from the stack that may be return
  /// addresses. \p Running is the innermost probed function, if there is one.
  /// Returns an index in getSampled().
  std::optional<uint32_t> locate(std::span<const uintptr_t> Addresses,
                                 const Function *Running);

  const std::vector<Place> &getSampled() const { return Sampled; }

private:
  struct Section {
    std::shared_ptr<const LoadedCode> Code;
    /// By the code's own index of a place, its index in Sampled. Most places
    /// are never sampled, and those stay out of the profile.
    std::map<uint32_t, uint32_t> SampledAs;
  };
  struct KnownPlace {
    Section *In;
    uint32_t Index;
  };

  std::optional<KnownPlace> find(uintptr_t Address);
  bool canBeOnStack(KnownPlace Call, const Function *Running) const;
  uint32_t markSampled(KnownPlace Known);

  FunctionTable &Functions;
  std::map<uintptr_t, Section> Sections;
  std::vector<Place> Sampled;
};

} // namespace jitscope::runtime

#endif
