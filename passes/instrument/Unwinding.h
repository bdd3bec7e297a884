//===- Unwinding.h - Leaving by an exception or a longjmp -------*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_UNWINDING_H
#define JITSCOPE_INSTRUMENT_UNWINDING_H

#include "llvm/IR/Instructions.h"

namespace jitscope {

/// Makes every exception that passes through \p F leave it by a resume, where
/// an exit probe can go. \p Last are calls that \p F has left by then.
void addCleanupPads(llvm::Function &F, llvm::ArrayRef<llvm::CallInst *> Last);

/// Puts the tree right after each setjmp, and ends all calls before a longjmp.
/// This needs no probe in \p F. Returns whether it changed anything.
bool guardJumps(llvm::Function &F);

} // namespace jitscope

#endif
