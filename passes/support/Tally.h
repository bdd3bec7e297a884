//===- Tally.h - A jitscope_tally, in IR ------------------------*- C++ -*-===//

#ifndef JITSCOPE_SUPPORT_TALLY_H
#define JITSCOPE_SUPPORT_TALLY_H

#include "jitscope/probes.h"

#include "llvm/IR/Module.h"

namespace jitscope {

/// probes.h explains the fields.
struct Tally {
  struct Row {
    llvm::Constant *Subject = nullptr;
    jitscope_row_kind Kind = JITSCOPE_ROW_SMALL;
    uint32_t Caller = 0;
    uint32_t Counter = 0;
    uint32_t Times = 1;
  };

  /// Returns nothing unless emit() has made \p Descriptor.
  static std::optional<Tally> read(const llvm::Value &Descriptor);

  llvm::GlobalVariable *emit(llvm::Module &M) const;

  llvm::SmallVector<Row> Rows;
  uint32_t CounterCount = 0;
};

} // namespace jitscope

#endif
