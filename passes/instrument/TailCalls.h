//===- TailCalls.h - Calls that must stay the last thing done ---*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_TAILCALLS_H
#define JITSCOPE_INSTRUMENT_TAILCALLS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace jitscope {

/// An exit probe after a tail call would keep the caller's frame alive. For
/// most calls that costs one frame. For those found here it would break the IR,
/// or could overflow the stack, so the exit goes before the call, and the
/// callee appears beside its caller in the tree.
class TailCalls {
public:
  explicit TailCalls(llvm::Module &M);

  llvm::SmallVector<llvm::CallInst *> findIn(llvm::Function &F) const;

private:
  bool mayChainForever(const llvm::CallInst &Call) const;

  /// Equal for functions that can reach each other through direct calls.
  llvm::DenseMap<const llvm::Function *, unsigned> CycleOf;
};

/// Gives \p Call a return of its own, if it shares one with other paths.
void unshareReturn(llvm::CallInst &Call);

} // namespace jitscope

#endif
