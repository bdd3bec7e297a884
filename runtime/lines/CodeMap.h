//===- CodeMap.h - From an address to a source line -------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_CODEMAP_H
#define JITSCOPE_RUNTIME_CODEMAP_H

#include "runtime/lines/LoadedCode.h"
#include "runtime/lines/NativeLibraries.h"

#include <optional>
#include <span>

namespace jitscope::runtime {

/// What the passes have to say of one function, as records of the profile.
struct Explanation {
  uintptr_t Start = 0;
  uintptr_t End = 0;
  std::string Records;
};

struct Place {
  /// Index in the FunctionTable.
  uint32_t Function = 0;
  std::string File;
  uint32_t Line = 0;
  std::optional<uint32_t> InlinedAt;
  /// What its samples were doing. Absent if the code has no tags.
  std::optional<Work> Does;
  /// A byte of its instruction, if the code is sampled by instruction.
  uintptr_t Address = 0;
  std::shared_ptr<const Explanation> Explained;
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

  /// Whether the code at \p Address has lines of \p Wanted.
  bool hasLinesOf(const Function &Wanted, uintptr_t Address);

  uint64_t countSamples(uintptr_t Start, uintptr_t End);
  void explain(const std::shared_ptr<const Explanation> &Explained);
  const std::vector<Place> &getSampled() const { return Sampled; }

private:
  /// What sets samples apart.
  struct SampleKey {
    auto operator<=>(const SampleKey &) const = default;
    uintptr_t Address = 0;
    /// The code's own index of a place.
    uint32_t Index = 0;
    std::optional<Work> Does;
  };
  struct Section {
    std::shared_ptr<const LoadedCode> Code;
    /// Indices in Sampled. Most places
    /// are never sampled, and those stay out of the profile.
    std::map<SampleKey, uint32_t> SampledAs;
    /// By address.
    std::map<uintptr_t, uint64_t> Hits;
    /// By their ends.
    std::map<uintptr_t, std::shared_ptr<const Explanation>> Explanations;
  };
  struct KnownPlace {
    Section *In;
    uint32_t Index;
    uintptr_t Address;
  };

  Section *findSection(uintptr_t Address);
  std::optional<KnownPlace> find(uintptr_t Address);
  bool canBeOnStack(KnownPlace Call, const Function *Running) const;
  Work classifyCallee(Work Tagged, uintptr_t Executing);
  uint32_t markSampled(KnownPlace Known, Work Does);

  FunctionTable &Functions;
  std::map<uintptr_t, Section> Sections;
  std::vector<Place> Sampled;
  NativeLibraries Libraries;
};

} // namespace jitscope::runtime

#endif
