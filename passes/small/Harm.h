//===- Harm.h - Whether a sum has changed the program -----------*- C++ -*-===//
//
// A sum that stays in a loop can change how that loop is vectorised. With
// fast-math flags, that changes the order of its additions, and so its result.
// Only optimising the module without the sum tells for sure. These functions
// say when that is needed, and what to compare.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_SMALL_HARM_H
#define JITSCOPE_SMALL_HARM_H

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"

namespace jitscope {

/// Whether a path that avoids \p Block joins one from it, other than at the end
/// of the function, or of an iteration of its loop.
bool isInBranch(llvm::BasicBlock &Block, const llvm::DominatorTree &Dominators,
                const llvm::LoopInfo &Loops);

/// What an optimised function has only for the sake of its sums.
class SumCosts {
public:
  SumCosts(llvm::Function &F, llvm::ArrayRef<llvm::CallInst *> Sums);

  llvm::SmallVector<const llvm::Instruction *>
  listAdded(const llvm::CallInst &Sum) const;

  /// Whether some of \p Added is in a loop of fast-math arithmetic. A caller
  /// that inlines the function may know enough to vectorise that loop, and no
  /// comparison of this module would show the sum's effect there.
  bool mayDoHarmInCallers(llvm::ArrayRef<const llvm::Instruction *> Added);

  bool mayHaveDoneHarm(llvm::ArrayRef<const llvm::Instruction *> Added,
                       bool IsConditional);

private:
  bool mayVectorise(const llvm::Loop &L);

  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::TargetLibraryInfoImpl LibraryOfTarget;
  llvm::TargetLibraryInfo Library;
  llvm::AssumptionCache Assumptions;
  llvm::ScalarEvolution Evolution;
  /// What the function needs without its sums.
  llvm::SmallPtrSet<const llvm::Instruction *, 32> Needed;
  bool HasFastMath = false;
};

/// Differs for modules that load or store other vectors, or whose arithmetic
/// may round differently.
uint64_t hashArithmetic(const llvm::Module &M);

} // namespace jitscope

#endif
