//===- Effects.h - Attributes that probes make false ------------*- C++ -*-===//

#ifndef JITSCOPE_SUPPORT_EFFECTS_H
#define JITSCOPE_SUPPORT_EFFECTS_H

#include "llvm/IR/Function.h"
#include "llvm/Support/ModRef.h"

namespace jitscope {

/// Records that the \p Changed functions now have the \p Added effects, and may
/// synchronise and free memory. So may their callers and the call sites on the
/// way: if any still looked pure, a later pass could merge or delete the call.
void addEffects(llvm::Module &M, llvm::ArrayRef<llvm::Function *> Changed,
                llvm::MemoryEffects Added);

} // namespace jitscope

#endif
