//===- Effects.cpp - Attributes that probes make false --------------------===//

#include "support/Effects.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitscope {

/// Works on a function or on a call site.
template <typename T> static void widen(T &Holder, MemoryEffects Added) {
  for (Attribute::AttrKind Kind :
       {Attribute::Speculatable, Attribute::NoSync, Attribute::NoFree})
    Holder.removeFnAttr(Kind);
  MemoryEffects Widened = Holder.getAttributes().getMemoryEffects() | Added;
  if (Widened == MemoryEffects::unknown())
    Holder.removeFnAttr(Attribute::Memory);
  else
    Holder.setMemoryEffects(Widened);
}

void addEffects(Module &M, ArrayRef<Function *> Changed, MemoryEffects Added) {
  if (Changed.empty())
    return;

  SetVector<Function *> Affected(Changed.begin(), Changed.end());
  DenseMap<Function *, SmallVector<CallBase *>> CallsTo;
  auto Affect = [&](CallBase &Call) {
    widen(Call, Added);
    Affected.insert(Call.getFunction());
  };
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm())
        continue;
      if (auto *Callee = dyn_cast<Function>(
              Call->getCalledOperand()->stripPointerCastsAndAliases()))
        CallsTo[Callee].push_back(Call);
      else
        // An indirect call may reach any probed function.
        Affect(*Call);
    }

  // The set grows as callers are found.
  for (size_t I = 0; I < Affected.size(); ++I) {
    widen(*Affected[I], Added);
    for (CallBase *Call : CallsTo.lookup(Affected[I]))
      Affect(*Call);
  }
}

} // namespace jitscope
