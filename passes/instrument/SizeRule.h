//===- SizeRule.h - Which functions are too small to probe ------*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_SIZERULE_H
#define JITSCOPE_INSTRUMENT_SIZERULE_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

namespace jitscope {

/// A function is small if it has fewer than \p MinSize instructions, no loop,
/// no recursion, and calls nothing but small or cheap functions. Its time is
/// then bounded, and a probe would cost about as much as the function.
llvm::DenseSet<const llvm::Function *> findSmallFunctions(const llvm::Module &M,
                                                          unsigned MinSize);

} // namespace jitscope

#endif
