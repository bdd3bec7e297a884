//===- TailCalls.cpp - Calls that must stay the last thing done -----------===//

#include "instrument/TailCalls.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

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
  if (isa<CallBrInst>(Block->getTerminator()))
    return false;
  BasicBlock *Next = Block->getSingleSuccessor();
  auto *Return = dyn_cast<ReturnInst>(
      Next ? &*Next->getFirstNonPHIOrDbgOrLifetime() : Block->getTerminator());
  if (!Return)
    return false;
  Value *Result = Return->getReturnValue();
  if (Result && Next)
    Result = Result->DoPHITranslation(Next, Block);
  return !Result || Result == &Call;
}

bool TailCalls::mayChainForever(const CallInst &Call) const {
  if (isa<IntrinsicInst>(Call) || Call.isInlineAsm() || Call.canReturnTwice())
    return false;
  // Threaded interpreters dispatch through a pointer, and a lazy JIT gives each
  // function a module of its own.
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration())
    return true;
  unsigned Cycle = CycleOf.lookup(Call.getFunction());
  return Cycle && CycleOf.lookup(Callee) == Cycle;
}

SmallVector<CallInst *> TailCalls::findIn(Function &F) const {
  SmallVector<CallInst *> Calls;
  for (BasicBlock &Block : F)
    if (CallInst *Call = getLastCall(Block);
        Call && Call->isTailCall() && !Call->isMustTailCall() &&
        isReturnedAtOnce(*Call) && mayChainForever(*Call))
      Calls.push_back(Call);
  return Calls;
}

SmallVector<CallInst *> findForcedTailCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (BasicBlock &Block : F) {
    if (CallInst *Call = Block.getTerminatingMustTailCall())
      Calls.push_back(Call);
    if (CallInst *Call = Block.getTerminatingDeoptimizeCall())
      Calls.push_back(Call);
  }
  return Calls;
}

CallInst *branchToCopy(CallInst &Call, Value *Condition) {
  BasicBlock *SharedReturn = Call.getParent()->getSingleSuccessor();
  Instruction *End = SplitBlockAndInsertIfThen(Condition, Call.getIterator(),
                                               /*Unreachable=*/true);
  End->getParent()->setName("jitscope.tail");
  IRBuilder<> Builder(End);
  // This path bypasses that block, but must still count as taking it.
  if (SharedReturn)
    for (Instruction &I : *SharedReturn)
      if (isProbeCall(I, Probe::Count))
        Builder.Insert(I.clone());

  auto *Copy = cast<CallInst>(Builder.Insert(Call.clone()));
  if (Call.getFunction()->getReturnType()->isVoidTy())
    Builder.CreateRetVoid();
  else
    Builder.CreateRet(Copy);
  End->eraseFromParent();
  return Copy;
}

} // namespace jitscope
