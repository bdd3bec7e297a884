//===- Placement.cpp - Where in a function the probes go ------------------===//

#include "instrument/Placement.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace jitscope {

/// Returns what the exit probe must precede, if \p Block leaves the function.
static Instruction *findExit(BasicBlock &Block) {
  // Nothing may come between these calls and their return.
  if (CallInst *Call = Block.getTerminatingMustTailCall())
    return Call;
  if (CallInst *Call = Block.getTerminatingDeoptimizeCall())
    return Call;
  Instruction *Last = Block.getTerminator();
  return isa<ReturnInst, ResumeInst>(Last) ? Last : nullptr;
}

void insertProbes(Function &F, Constant *Descriptor) {
  BasicBlock &Entry = F.getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *Scope = F.getSubprogram())
    Builder.SetCurrentDebugLocation(
        DILocation::get(F.getContext(), Scope->getScopeLine(), 0, Scope));
  Value *Token = createProbeCall(Builder, Probe::Enter, {Descriptor});
  Token->setName("jitscope.token");

  for (BasicBlock &Block : F)
    if (Instruction *Exit = findExit(Block)) {
      Builder.SetInsertPoint(Exit);
      createProbeCall(Builder, Probe::Exit, {Token});
    }
}

} // namespace jitscope
