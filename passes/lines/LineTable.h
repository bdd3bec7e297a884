//===- LineTable.h - An object file's source lines --------------*- C++ -*-===//

#ifndef JITSCOPE_LINES_LINETABLE_H
#define JITSCOPE_LINES_LINETABLE_H

#include "schema/Tag.h"
#include "llvm/ADT/ArrayRef.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/StringSaver.h"

#include <memory>
#include <optional>
#include <vector>

namespace jitscope {

/// What a StringSaver keeps ends in a null.
template <typename SaverT>
const char *saveCString(SaverT &Strings, llvm::StringRef Text) {
  return Strings.save(Text).begin();
}

/// Numba puts a long hash of its options in each symbol, as an ABI tag.
std::string demangleWithoutTags(llvm::StringRef Symbol);

/// What the debug information knows of one function that an instruction is in.
struct Frame {
  /// Empty if it was inlined.
  llvm::StringRef Symbol;
  llvm::StringRef Name;
  llvm::StringRef File;
  uint32_t Line = 0;
};

/// Sections of code, in the form that jitscope_add_code takes.
class LineTable {
public:
  /// The descriptor must outlive the table. Null means a function that the user
  /// did not write, whose instructions belong to the line that called it.
  using Identify = llvm::function_ref<const jitscope_function *(const Frame &)>;

  /// Leaves out a section that has no global function to find it by.
  static llvm::Expected<std::unique_ptr<LineTable>>
  read(llvm::MemoryBufferRef Object, Identify Function);

  struct Section : TaggedCode {
    std::vector<jitscope_extent> Functions;
  };
  llvm::ArrayRef<Section> getSections() const { return Sections; }

private:
  llvm::BumpPtrAllocator Memory;
  std::vector<Section> Sections;
};

} // namespace jitscope

#endif
