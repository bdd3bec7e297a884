//===- InlinedCalls.h - The call tree within one function -------*- C++ -*-===//
//
// Probes travel with a callee that is inlined. So they show which calls are
// open at each point of the caller, and where in the call tree each one
// belongs.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_LOWER_INLINEDCALLS_H
#define JITSCOPE_LOWER_INLINEDCALLS_H

#include "llvm/IR/Instructions.h"

namespace jitscope {

/// All the inlined calls of one function, through one chain of callers.
struct InlinedCall {
  /// Null for the first, which stands for the function that holds them all.
  llvm::Constant *Descriptor = nullptr;
  /// Index of an earlier one.
  unsigned Caller = 0;
  /// Nothing that runs in it needs its node to be the current one.
  bool IsLeaf = true;
  /// It or a caller opens regions, so the nodes under it are not known here.
  bool IsUnplaced = false;
  llvm::SmallVector<llvm::CallInst *, 1> Entries;
  /// The calls of __jitscope_add_calls and __jitscope_counters in it.
  llvm::SmallVector<llvm::CallInst *, 1> Counts;
};

struct InlinedCalls {
  llvm::SmallVector<InlinedCall, 0> Calls;
  /// The function's own entry probe, if it has one.
  llvm::CallInst *OwnEntry = nullptr;
  /// Where the function itself opens or closes a region.
  llvm::SmallVector<llvm::CallInst *> Moves;
};

/// Remembers which functions may lead to a probe.
class InlinedCallFinder {
public:
  /// Returns nothing if the optimiser has mixed the probes up, or if something
  /// may jump across them.
  std::optional<InlinedCalls> find(llvm::Function &F);

private:
  bool mayReachProbe(const llvm::CallBase &Call, unsigned Depth = 0);
  bool visit(llvm::CallBase &Call, unsigned &Open, InlinedCalls &Found);

  llvm::DenseMap<const llvm::Function *, bool> ReachesProbe;
  /// Indices by the caller's index and the callee's descriptor.
  llvm::DenseMap<std::pair<unsigned, llvm::Constant *>, unsigned> Indices;
};

} // namespace jitscope

#endif
