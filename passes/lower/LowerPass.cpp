//===- LowerPass.cpp - Expand probes into the inline fast path ------------===//
//
// probes.h gives the same logic in C.
//
//===----------------------------------------------------------------------===//

#include "jitscope/Passes.h"
#include "jitscope/probes.h"
#include "lower/FastPath.h"
#include "lower/Promotion.h"
#include "lower/Tallying.h"
#include "support/Compat.h"
#include "support/Effects.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

/// Elsewhere the slot may not be at a fixed offset from the thread pointer.
static bool hasFastPath(const Module &M) {
  Triple Target = getTarget(M);
  return Target.isOSLinux() && M.getDataLayout().getPointerSize() == 8 &&
         (Target.getArch() == Triple::x86_64 ||
          Target.getArch() == Triple::aarch64);
}

/// A wrapper is slow to call anyway, and most are never called. Their probes
/// are not worth the time that the fast path takes to compile, and nor are
/// those around a wait for the GIL. The runtime also needs a wrapper's exit, to
/// learn which Python function has made a very short call.
static bool gainsNothingInline(const CallInst &Call) {
  const Value *Enter =
      isProbeCall(Call, Probe::Exit) ? Call.getArgOperand(0) : &Call;
  if (!isProbeCall(*Enter, Probe::Enter))
    return false;
  ConstantInt *Role = readField(cast<CallInst>(Enter)->getArgOperand(0),
                                offsetof(jitscope_function, role),
                                Type::getInt32Ty(Call.getContext()));
  return Role && (Role->equalsInt(JITSCOPE_ROLE_ENTRY) ||
                  Role->equalsInt(JITSCOPE_ROLE_LOOP) ||
                  Role->equalsInt(JITSCOPE_ROLE_GIL_WAIT));
}

static void replace(CallInst &Call, PHINode *Result) {
  Result->takeName(&Call);
  Call.replaceAllUsesWith(Result);
}

/// A recursive call stays in its node, and needs no look-up. This leaves
/// \p Enter for the other calls.
static void countIfRecursive(CallInst &Enter) {
  FastPathBuilder Builder(&Enter);
  Value *Current = Builder.getCurrentNode();
  Value *OwnId = Builder.load(Builder.getInt64Ty(), Current,
                              sizeof(jitscope_node) +
                                  offsetof(jitscope_recursion, recursive_id));
  FastPathBuilder::Arms Ends = Builder.branchToFastIf(
      Builder.CreateICmpEQ(OwnId, Builder.getId(Enter.getArgOperand(0))));
  Builder.SetInsertPoint(Ends.FastEnd);
  Builder.increase(Builder.getField(Current, sizeof(jitscope_node) +
                                                 offsetof(jitscope_recursion,
                                                          recursive_calls)),
                   Builder.getInt64(1));
  FastPathBuilder::keepAsSlowArm(
      Enter, Ends, Builder.CreatePtrToInt(Current, Builder.getInt64Ty()));
}

static void lowerEnter(CallInst &Enter) {
  if (callsItself(*Enter.getFunction()) && Enter.getParent()->isEntryBlock())
    countIfRecursive(Enter);
  FastPathBuilder Builder(&Enter);
  Value *Descriptor = Enter.getArgOperand(0);
  Value *Id = Builder.getId(Descriptor);
  Value *Caller = Builder.getCurrentNode();
  auto [Ends, Callee] = Builder.branchOnChild(Caller, Id);

  Builder.SetInsertPoint(Ends.FastEnd);
  Builder.increase(Builder.getField(Callee, offsetof(jitscope_node, calls)),
                   Builder.getInt64(1));
  Builder.setCurrentNode(Builder.load(Builder.getPtrTy(), Callee,
                                      offsetof(jitscope_node, target)));
  Value *Token = Builder.CreatePtrToInt(Caller, Builder.getInt64Ty());

  Builder.SetInsertPoint(Ends.SlowEnd);
  replace(Enter, FastPathBuilder::join(
                     Ends, Token,
                     createProbeCall(Builder, Probe::EnterSlow, {Descriptor})));
}

static void lowerExit(CallInst &Exit) {
  FastPathBuilder Builder(&Exit);
  Value *Token = Exit.getArgOperand(0);
  auto [FastEnd, SlowEnd] = Builder.branchToFastIf(
      Builder.CreateIsNull(Builder.CreateAnd(Token, JITSCOPE_TOKEN_TIMED)));

  Builder.SetInsertPoint(FastEnd);
  Builder.setCurrentNode(Builder.CreateIntToPtr(Token, Builder.getPtrTy()));

  Builder.SetInsertPoint(SlowEnd);
  createProbeCall(Builder, Probe::ExitSlow, {Token});
}

static void lowerCounters(CallInst &Counters) {
  FastPathBuilder Builder(&Counters);
  Value *Descriptor = Counters.getArgOperand(0);
  Value *Id = Builder.getId(Descriptor);
  Value *Current = Builder.getCurrentNode();
  Value *KnownId = Builder.load(Builder.getInt64Ty(), Current,
                                offsetof(jitscope_node, blocks_id));
  FastPathBuilder::Arms Ends =
      Builder.branchToFastIf(Builder.CreateICmpEQ(KnownId, Id));

  Builder.SetInsertPoint(Ends.FastEnd);
  Value *Known = Builder.load(Builder.getPtrTy(), Current,
                              offsetof(jitscope_node, counters));

  Builder.SetInsertPoint(Ends.SlowEnd);
  replace(Counters,
          FastPathBuilder::join(
              Ends, Known,
              createProbeCall(Builder, Probe::CountersSlow, {Descriptor})));
}

static void lowerCount(CallInst &Count) {
  FastPathBuilder Builder(&Count);
  Builder.increase(Builder.CreateInBoundsGEP(Builder.getInt64Ty(),
                                             Count.getArgOperand(0),
                                             Count.getArgOperand(1)),
                   Builder.getInt64(1));
}

PreservedAnalyses LowerPass::run(Module &M, ModuleAnalysisManager &) {
  if (!hasFastPath(M))
    return PreservedAnalyses::all();

  SetVector<Function *> Changed = tallyInlinedCalls(M);
  SetVector<Function *> Counting;
  for (CallInst *Count : findProbeCalls(M, Probe::Count))
    Counting.insert(Count->getFunction());
  for (Function *F : Counting)
    promoteCounts(*F);

  for (auto [Kind, Lower] : {std::pair(Probe::Enter, &lowerEnter),
                             std::pair(Probe::Exit, &lowerExit),
                             std::pair(Probe::Counters, &lowerCounters),
                             std::pair(Probe::Count, &lowerCount)}) {
    for (CallInst *Call : findProbeCalls(M, Kind)) {
      if (gainsNothingInline(*Call))
        continue;
      if (Changed.insert(Call->getFunction()))
        hoistFrameLayout(*Call->getFunction());
      Lower(*Call);
      Call->eraseFromParent();
    }
    eraseProbeIfUnused(M, Kind);
  }
  Changed.set_union(Counting);
  if (Changed.empty())
    return PreservedAnalyses::all();

  addEffects(M, Changed.getArrayRef(), MemoryEffects::unknown());
  return PreservedAnalyses::none();
}

} // namespace jitscope
