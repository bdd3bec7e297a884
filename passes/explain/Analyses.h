//===- Analyses.h - LLVM's analyses of one function -------------*- C++ -*-===//

#ifndef JITSCOPE_EXPLAIN_ANALYSES_H
#define JITSCOPE_EXPLAIN_ANALYSES_H

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"

namespace jitscope {

/// They hold until the function is edited.
struct Analyses {
  explicit Analyses(llvm::Function &F);

  llvm::TargetLibraryInfoImpl LibraryTables;
  llvm::TargetLibraryInfo Library;
  /// Of no processor in particular. We ask what is legal, and the samples say
  /// what is slow.
  llvm::TargetTransformInfo Target;
  llvm::AssumptionCache Assumptions;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::ScalarEvolution Evolution;
};

/// Without those of the loops inside it.
llvm::SmallVector<llvm::Instruction *> listOwnInstructions(const llvm::Loop &L);

} // namespace jitscope

#endif
