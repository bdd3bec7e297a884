//===- Versioning.h - A second copy of a loop -------------------*- C++ -*-===//

#ifndef JITSCOPE_LOWER_VERSIONING_H
#define JITSCOPE_LOWER_VERSIONING_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace jitscope {

/// Copies \p L. Each iteration of the original first computes \p Switch, and if
/// that holds, the copy runs that iteration and the rest. So even a loop that
/// is entered only once can change over.
///
/// Returns false if \p L cannot be copied, or is too large. Otherwise the two
/// analyses are out of date, and \p Copies maps each instruction to its copy.
bool addLoopVersion(
    llvm::Loop &L, llvm::DominatorTree &Dominators, llvm::LoopInfo &Loops,
    llvm::function_ref<llvm::Value *(llvm::Instruction &)> Switch,
    llvm::ValueToValueMapTy &Copies);

} // namespace jitscope

#endif
