//===- ProbeCalls.cpp - The runtime's entry points, in IR -----------------===//

#include "support/ProbeCalls.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitscope {

static StringRef getName(Probe Kind) {
  switch (Kind) {
  case Probe::Enter:
    return "__jitscope_enter";
  case Probe::Exit:
    return "__jitscope_exit";
  case Probe::EnterSlow:
    return "__jitscope_enter_slow";
  case Probe::ExitSlow:
    return "__jitscope_exit_slow";
  case Probe::ModuleLoaded:
    return "__jitscope_module_loaded";
  }
  llvm_unreachable("unknown probe");
}

static FunctionType *getType(LLVMContext &Context, Probe Kind) {
  Type *Void = Type::getVoidTy(Context);
  Type *Int64 = Type::getInt64Ty(Context);
  Type *Pointer = PointerType::getUnqual(Context);
  switch (Kind) {
  case Probe::Enter:
  case Probe::EnterSlow:
    return FunctionType::get(Int64, {Pointer}, /*isVarArg=*/false);
  case Probe::Exit:
  case Probe::ExitSlow:
    return FunctionType::get(Void, {Int64}, /*isVarArg=*/false);
  case Probe::ModuleLoaded:
    return FunctionType::get(Void, {Pointer, Int64}, /*isVarArg=*/false);
  }
  llvm_unreachable("unknown probe");
}

static bool isOpaque(Probe Kind) {
  return Kind == Probe::Enter || Kind == Probe::Exit;
}

static FunctionCallee declare(Module &M, Probe Kind) {
  LLVMContext &Context = M.getContext();
  AttrBuilder Attributes(Context);
  Attributes.addAttribute(Attribute::NoUnwind)
      .addAttribute(Attribute::WillReturn);
  // Until it is lowered, a probe touches nothing that the program can see, and
  // must not stop loads from being hoisted across it. Descriptors are constant.
  if (isOpaque(Kind))
    Attributes.addMemoryAttr(MemoryEffects::inaccessibleMemOnly());
  return M.getOrInsertFunction(
      getName(Kind), getType(Context, Kind),
      AttributeList::get(Context, AttributeList::FunctionIndex, Attributes));
}

CallInst *createProbeCall(IRBuilderBase &Builder, Probe Kind,
                          ArrayRef<Value *> Arguments) {
  Function &Caller = *Builder.GetInsertBlock()->getParent();
  CallInst *Call =
      Builder.CreateCall(declare(*Caller.getParent(), Kind), Arguments);
  if (DISubprogram *Scope = Caller.getSubprogram();
      Scope && !Call->getDebugLoc())
    Call->setDebugLoc(DILocation::get(Call->getContext(), 0, 0, Scope));
  // A JIT that links this code into a caller must inline it as it would have.
  if (isOpaque(Kind))
    Call->addFnAttr(
        Attribute::get(Call->getContext(), "call-inline-cost", "0"));
  return Call;
}

SmallVector<CallInst *> findProbeCalls(Module &M, Probe Kind) {
  SmallVector<CallInst *> Calls;
  if (Function *Declaration = M.getFunction(getName(Kind)))
    for (User *U : Declaration->users())
      if (auto *Call = dyn_cast<CallInst>(U);
          Call && Call->getCalledOperand() == Declaration &&
          Call->getFunctionType() == getType(M.getContext(), Kind))
        Calls.push_back(Call);
  return Calls;
}

void eraseProbeIfUnused(Module &M, Probe Kind) {
  if (Function *Declaration = M.getFunction(getName(Kind));
      Declaration && Declaration->isDeclaration() && Declaration->use_empty())
    Declaration->eraseFromParent();
}

} // namespace jitscope
