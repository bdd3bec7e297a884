//===- LostLines.h - Lines that the optimiser has dropped -------*- C++ -*-===//

#ifndef JITSCOPE_LINES_LOSTLINES_H
#define JITSCOPE_LINES_LOSTLINES_H

#include "llvm/IR/Module.h"

namespace jitscope {

/// LLVM drops the line of an instruction that it moves out of a loop, so that a
/// debugger does not jump about. The time of a call would then go to whichever
/// line came before. This gives slow instructions the line in their annotation,
/// as bridge.h describes it, or else the line that uses their result.
void restoreLostLines(llvm::Module &M);

} // namespace jitscope

#endif
