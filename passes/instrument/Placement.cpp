//===- Placement.cpp - Where in a function the probes go ------------------===//

#include "instrument/Placement.h"
#include "instrument/TailCalls.h"
#include "instrument/Unwinding.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace jitscope {

static CallInst *insertEntry(Function &F, Constant *Descriptor) {
  BasicBlock &Entry = F.getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *Scope = F.getSubprogram())
    Builder.SetCurrentDebugLocation(
        DILocation::get(F.getContext(), Scope->getScopeLine(), 0, Scope));
  CallInst *Token = createProbeCall(Builder, Probe::Enter, {Descriptor});
  Token->setName("jitscope.token");
  return Token;
}

static void insertCounters(CallInst &Token, Constant *Descriptor) {
  IRBuilder<> Builder(Token.getNextNode());
  Value *Counters = createProbeCall(Builder, Probe::Counters, {Descriptor});
  Counters->setName("jitscope.counters");
  for (auto [Index, Block] : enumerate(*Token.getFunction())) {
    if (!Block.isEntryBlock())
      Builder.SetInsertPoint(&Block, Block.getFirstInsertionPt());
    createProbeCall(Builder, Probe::Count, {Counters, Builder.getInt64(Index)});
  }
}

/// The exception may have come through frames that ran no exit probe.
static void insertResumes(CallInst &Token, Constant *Descriptor) {
  for (BasicBlock &Block : *Token.getFunction())
    if (Block.isLandingPad()) {
      IRBuilder<> Builder(&Block, Block.getFirstInsertionPt());
      createProbeCall(Builder, Probe::Resume, {&Token, Descriptor});
    }
}

static void insertExits(CallInst &Token, ArrayRef<CallInst *> LastCalls) {
  SmallDenseMap<BasicBlock *, Instruction *> LastCallIn;
  for (CallInst *Call : LastCalls)
    LastCallIn[Call->getParent()] = Call;
  // A call that never returns gets no exit, since it may throw to a pad here.
  for (BasicBlock &Block : *Token.getFunction())
    if (isa<ReturnInst, ResumeInst>(Block.getTerminator())) {
      Instruction *Call = LastCallIn.lookup(&Block);
      IRBuilder<> Builder(Call ? Call : Block.getTerminator());
      createProbeCall(Builder, Probe::Exit, {&Token});
    }
}

void insertProbes(Function &F, const ProbePlan &Plan) {
  CallInst &Token = *insertEntry(F, Plan.FunctionDescriptor);
  // First, while the blocks are still those that the descriptor lists.
  if (Plan.BlocksDescriptor)
    insertCounters(Token, Plan.BlocksDescriptor);
  SmallVector<CallInst *> LastCalls = Plan.LastCalls;
  for (CallInst *Call : Plan.ChainedCalls) {
    IRBuilder<> Builder(Call);
    Value *IsReentered = createProbeCall(Builder, Probe::IsReentered,
                                         {&Token, Plan.FunctionDescriptor});
    LastCalls.push_back(
        branchToCopy(*Call, Builder.CreateIsNotNull(IsReentered)));
  }
  if (Plan.AddCleanupPads)
    addCleanupPads(F, LastCalls);
  insertResumes(Token, Plan.FunctionDescriptor);
  insertExits(Token, LastCalls);
}

} // namespace jitscope
