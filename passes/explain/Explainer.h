//===- Explainer.h - A function's records for the profile -------*- C++ -*-===//

#ifndef JITSCOPE_EXPLAIN_EXPLAINER_H
#define JITSCOPE_EXPLAIN_EXPLAINER_H

#include "lines/LineTable.h"

#include "llvm/IR/Module.h"
#include "llvm/Object/ELFObjectFile.h"

namespace jitscope {

/// Works on its own copy of the IR, so the host's is never touched.
class Explainer {
public:
  /// \p Bitcode is the module as it was when its instructions were tagged, and
  /// \p Object is what it was compiled to. Both must outlive the result.
  static llvm::Expected<std::unique_ptr<Explainer>>
  create(llvm::MemoryBufferRef Bitcode, llvm::MemoryBufferRef Object);

  /// The `code` record of docs/file-format.md, and those that belong to it.
  /// Each function can be explained once.
  std::string explain(const LineTable::Section &In,
                      const jitscope_extent &Function,
                      LineTable::Identify Identify);

private:
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> IR;
  std::unique_ptr<llvm::object::ObjectFile> Object;
};

} // namespace jitscope

#endif
