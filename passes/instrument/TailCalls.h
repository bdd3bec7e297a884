//===- TailCalls.h - Calls that must stay the last thing done ---*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_TAILCALLS_H
#define JITSCOPE_INSTRUMENT_TAILCALLS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace jitscope {

/// An exit probe after a tail call keeps the caller's frame alive. For most
/// calls that costs one frame, but a chain of them could overflow the stack.
class TailCalls {
public:
  explicit TailCalls(llvm::Module &M);

  /// The ordinary tail calls of \p F that may be part of such a chain.
  llvm::SmallVector<llvm::CallInst *> findIn(llvm::Function &F) const;

private:
  bool mayChainForever(const llvm::CallInst &Call) const;

  /// Equal for functions that can reach each other through direct calls.
  llvm::DenseMap<const llvm::Function *, unsigned> CycleOf;
};

/// The calls that nothing but a return may follow.
llvm::SmallVector<llvm::CallInst *> findForcedTailCalls(llvm::Function &F);

/// Adds a path for when \p Condition holds, on which a copy of \p Call has a
/// return of its own. Returns that copy.
llvm::CallInst *branchToCopy(llvm::CallInst &Call, llvm::Value *Condition);

} // namespace jitscope

#endif
