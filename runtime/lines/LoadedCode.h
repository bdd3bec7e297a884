//===- LoadedCode.h - The event of a JIT loading machine code ---*- C++ -*-===//
//
// Whatever needs to know what lies at an address listens for this one event.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_LOADEDCODE_H
#define JITSCOPE_RUNTIME_LOADEDCODE_H

#include "jitscope/lines.h"
#include "runtime/tree/FunctionTable.h"
#include "schema/Tag.h"

#include <memory>
#include <optional>

namespace jitscope::runtime {

/// A copy of all that the JIT has said of one section of code.
struct LoadedCode {
  /// Returns null if the description's indices are out of range.
  static std::shared_ptr<LoadedCode> copy(const jitscope_code &Described,
                                          uintptr_t Start);

  /// The index in Places of the instruction at \p Address, if it has a line.
  std::optional<uint32_t> findPlace(uintptr_t Address) const;
  Tag findTag(uintptr_t Address) const;

  /// A line of a function, in one of the places where that was inlined.
  struct Place {
    /// Index in Functions.
    uint32_t Function;
    std::string File;
    uint32_t Line;
    /// Index of an earlier place.
    std::optional<uint32_t> InlinedAt;
  };

  uintptr_t Start = 0;
  uintptr_t End = 0;
  /// A function in it, and where that starts.
  std::string Symbol;
  uintptr_t SymbolAddress = 0;
  std::vector<Function> Functions;
  std::vector<Place> Places;
  std::vector<jitscope_range> Ranges;
  /// Empty unless our passes made the code.
  std::vector<TagRange> Tags;
  bool IsSampledByInstruction = false;
};

/// The process's mutex is held during each call.
class CodeListener {
public:
  /// The code takes the place of any that it overlaps.
  virtual void codeLoaded(const std::shared_ptr<const LoadedCode> &Code) = 0;

protected:
  ~CodeListener() = default;
};

} // namespace jitscope::runtime

#endif
