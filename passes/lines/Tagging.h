//===- Tagging.h - Tags in each instruction's location ----------*- C++ -*-===//

#ifndef JITSCOPE_LINES_TAGGING_H
#define JITSCOPE_LINES_TAGGING_H

#include "schema/Tag.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace jitscope {

/// Gives each instruction that has a line its Tag. Returns whether any has one.
/// \p M must not be optimised afterwards.
bool tagInstructions(llvm::Module &M);

/// Own if the callee's name does not tell. The runtime then goes by the library
/// that a sample lands in.
Work classifyCall(const llvm::CallBase &Call);

} // namespace jitscope

#endif
