//===- Analyses.cpp - LLVM's analyses of one function ---------------------===//

#include "explain/Analyses.h"
#include "support/Compat.h"

using namespace llvm;

namespace jitscope {

Analyses::Analyses(Function &F)
    : LibraryTables(getTarget(*F.getParent())), Library(LibraryTables, &F),
      Target(F.getDataLayout()), Assumptions(F), Dominators(F),
      Loops(Dominators), Evolution(F, Library, Assumptions, Dominators, Loops) {
}

SmallVector<Instruction *> listOwnInstructions(const Loop &L) {
  SmallVector<Instruction *> Own;
  for (BasicBlock *Block : L.blocks())
    if (none_of(L, [&](const Loop *Inner) { return Inner->contains(Block); }))
      append_range(Own, make_pointer_range(*Block));
  return Own;
}

} // namespace jitscope
