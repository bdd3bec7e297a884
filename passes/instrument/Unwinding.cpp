//===- Unwinding.cpp - Leaving by an exception or a longjmp ---------------===//

#include "instrument/Unwinding.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace jitscope {

static StructType *getItaniumPadType(LLVMContext &Context) {
  return StructType::get(PointerType::getUnqual(Context),
                         Type::getInt32Ty(Context));
}

/// Whether a cleanup pad of the usual type, with a resume, is known to work.
static bool canAddCleanups(const Function &F) {
  if (F.doesNotThrow())
    return false;
  if (F.hasPersonalityFn() &&
      classifyEHPersonality(F.getPersonalityFn()) == EHPersonality::Unknown)
    return false;
  // All of a function's pads and resumes must agree on their type.
  Type *Usual = getItaniumPadType(F.getContext());
  return all_of(instructions(F), [&](const Instruction &I) {
    if (isa<ResumeInst>(I))
      return I.getOperand(0)->getType() == Usual;
    return !isa<LandingPadInst>(I) || I.getType() == Usual;
  });
}

static bool canBecomeInvoke(const CallInst &Call) {
  // Most intrinsics cannot be invoked, and a second return needs a plain call.
  return !Call.doesNotThrow() && !isa<IntrinsicInst>(Call) &&
         !Call.isInlineAsm() && !Call.canReturnTwice();
}

static BasicBlock *createCleanupPad(Function &F) {
  Module &M = *F.getParent();
  IRBuilder<> Builder(BasicBlock::Create(F.getContext(), "jitscope.pad", &F));
  if (!F.hasPersonalityFn()) {
    // The inliner keeps functions with different personalities apart.
    Value *Personality = M.getFunction("__gxx_personality_v0");
    if (!Personality)
      Personality =
          M.getOrInsertFunction("__gcc_personality_v0",
                                FunctionType::get(Builder.getInt32Ty(), true))
              .getCallee();
    F.setPersonalityFn(cast<Constant>(Personality));
  }
  LandingPadInst *Pad = Builder.CreateLandingPad(
      getItaniumPadType(F.getContext()), 0, "jitscope.exception");
  Pad->setCleanup(true);
  Builder.CreateResume(Pad);
  return Pad->getParent();
}

static bool letsExceptionsPass(const LandingPadInst &Pad) {
  return !Pad.isCleanup() &&
         none_of(Pad.operands(), IsaPred<ConstantPointerNull>);
}

/// The pad's own code may assume that a clause matched, so what it would not
/// have caught is sent on before it can look. That has selector 0.
static void interceptUnmatched(LandingPadInst &Pad) {
  Pad.setCleanup(true);
  IRBuilder<> Builder(Pad.getNextNode());
  Value *Unmatched = Builder.CreateIsNull(Builder.CreateExtractValue(&Pad, 1));
  Instruction *End = SplitBlockAndInsertIfThen(
      Unmatched, Builder.GetInsertPoint(), /*Unreachable=*/true);
  End->getParent()->setName("jitscope.unmatched");
  IRBuilder<>(End).CreateResume(&Pad);
  End->eraseFromParent();
}

void addCleanupPads(Function &F, ArrayRef<CallInst *> Last) {
  if (!canAddCleanups(F))
    return;
  bool IsCxx =
      F.hasPersonalityFn() &&
      classifyEHPersonality(F.getPersonalityFn()) == EHPersonality::GNU_CXX;
  SmallVector<CallInst *> Calls;
  SmallVector<LandingPadInst *> Pads;
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && canBecomeInvoke(*Call) && !is_contained(Last, Call))
      Calls.push_back(Call);
    if (auto *Pad = dyn_cast<LandingPadInst>(&I);
        Pad && IsCxx && letsExceptionsPass(*Pad))
      Pads.push_back(Pad);
  }

  for (LandingPadInst *Pad : Pads)
    interceptUnmatched(*Pad);
  BasicBlock *Cleanup = Calls.empty() ? nullptr : createCleanupPad(F);
  // Backwards, so that each split moves only a short tail.
  for (CallInst *Call : reverse(Calls))
    changeToInvokeAndSplitBasicBlock(Call, Cleanup);
}

static bool calls(const CallBase &Call, ArrayRef<StringRef> Names) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && is_contained(Names, Callee->getName());
}

static bool isSetjmp(const CallBase &Call) {
  return Call.hasFnAttr(Attribute::ReturnsTwice) ||
         calls(Call, {"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp",
                      "llvm.eh.sjlj.setjmp"});
}

static bool isLongjmp(const CallBase &Call) {
  return calls(Call, {"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk",
                      "llvm.eh.sjlj.longjmp"});
}

/// Where the code after a call or an invoke begins, on a path of its own.
static BasicBlock::iterator getContinuation(CallBase &Call) {
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    return SplitEdge(Invoke->getParent(), Invoke->getNormalDest())
        ->getFirstInsertionPt();
  return std::next(Call.getIterator());
}

bool guardJumps(Function &F) {
  SmallVector<CallBase *> Jumps;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && !isa<CallBrInst>(Call) && !Call->isMustTailCall() &&
        (isSetjmp(*Call) || isLongjmp(*Call)))
      Jumps.push_back(Call);

  for (CallBase *Call : Jumps) {
    IRBuilder<> Builder(Call);
    if (isLongjmp(*Call)) {
      createProbeCall(Builder, Probe::ExitAll);
      continue;
    }
    Value *Position = createProbeCall(Builder, Probe::SavePosition);
    Position->setName("jitscope.position");
    Builder.SetInsertPoint(getContinuation(*Call));
    createProbeCall(Builder, Probe::RestorePosition, {Position});
  }
  return !Jumps.empty();
}

} // namespace jitscope
