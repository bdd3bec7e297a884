//===- TailCalls.cpp - Calls that must stay the last thing done -----------===//

#include "instrument/TailCalls.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace jitscope {

TailCalls::TailCalls(Module &M) {
  CallGraph Graph(M);
  unsigned Cycle = 0;
  for (auto Component = scc_begin(&Graph); !Component.isAtEnd(); ++Component) {
    ++Cycle;
    if (Component.hasCycle())
      for (CallGraphNode *Member : *Component)
        CycleOf[Member->getFunction()] = Cycle;
  }
}

/// The last instruction before the terminator that generates any code.
static CallInst *getLastCall(BasicBlock &Block) {
  for (Instruction &I : drop_begin(reverse(Block)))
    if (!I.isLifetimeStartOrEnd() && !I.isDebugOrPseudoInst())
      return dyn_cast<CallInst>(&I);
  return nullptr;
}

/// The optimiser merges returns, and the code generator parts them again.
static bool isReturnedAtOnce(CallInst &Call) {
  BasicBlock *Block = Call.getParent();
  BasicBlock *Next = Block->getSingleSuccessor();
  auto *Return =
      dyn_cast<ReturnInst>(Next ? Next->getFirstNonPHIOrDbgOrLifetime()
                                : Block->getTerminator()->getIterator());
  if (!Return)
    return false;
  Value *Result = Return->getReturnValue();
  if (Result && Next)
    Result = Result->DoPHITranslation(Next, Block);
  return !Result || Result == &Call;
}

static bool guaranteesTailCalls(CallingConv::ID Convention) {
  return Convention == CallingConv::Tail ||
         Convention == CallingConv::SwiftTail ||
         Convention == CallingConv::GHC || Convention == CallingConv::HiPE;
}

bool TailCalls::mayChainForever(const CallInst &Call) const {
  const Function *Caller = Call.getFunction();
  if (guaranteesTailCalls(Call.getCallingConv()))
    return true;
  // Threaded interpreters dispatch like this.
  if (Call.isIndirectCall())
    return Call.getFunctionType() == Caller->getFunctionType();
  unsigned Cycle = CycleOf.lookup(Caller);
  return Cycle && CycleOf.lookup(Call.getCalledFunction()) == Cycle;
}

SmallVector<CallInst *> TailCalls::findIn(Function &F) const {
  SmallVector<CallInst *> Calls;
  for (BasicBlock &Block : F) {
    if (CallInst *Call = Block.getTerminatingMustTailCall())
      Calls.push_back(Call);
    else if (CallInst *Call = Block.getTerminatingDeoptimizeCall())
      Calls.push_back(Call);
    else if (CallInst *Call = getLastCall(Block); Call && Call->isTailCall() &&
                                                  isReturnedAtOnce(*Call) &&
                                                  mayChainForever(*Call))
      Calls.push_back(Call);
  }
  return Calls;
}

void unshareReturn(CallInst &Call) {
  BasicBlock *Block = Call.getParent();
  BasicBlock *Shared = Block->getSingleSuccessor();
  if (!Shared)
    return;
  // This path will bypass the shared block, but must still count as taking it.
  for (Instruction &I : *Shared)
    if (isProbeCall(I, Probe::Count))
      I.clone()->insertBefore(Call.getIterator());

  Instruction *Jump = Block->getTerminator();
  Instruction *Return = Shared->getTerminator()->clone();
  if (Return->getNumOperands() > 0)
    Return->setOperand(0, &Call);
  Return->insertBefore(Jump->getIterator());
  Shared->removePredecessor(Block, /*KeepOneInputPHIs=*/true);
  Jump->eraseFromParent();
}

} // namespace jitscope
