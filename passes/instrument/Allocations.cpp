//===- Allocations.cpp - Counting calls to a front end's allocator --------===//

#include "instrument/Allocations.h"
#include "support/Attributes.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitscope {

SmallVector<Function *> countAllocations(Module &M) {
  SmallVector<std::pair<CallBase *, unsigned>> Calls;
  for (Function &F : M) {
    unsigned Size = 0;
    if (!to_integer(F.getFnAttribute(attribute::Allocator).getValueAsString(),
                    Size, 10) ||
        Size >= F.arg_size() || !F.getArg(Size)->getType()->isIntegerTy())
      continue;
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledFunction() == &F &&
          !Call->hasFnAttr(attribute::Counted))
        Calls.emplace_back(Call, Size);
  }

  SmallVector<Function *> Changed;
  for (auto [Call, Size] : Calls) {
    IRBuilder<> Builder(Call);
    createProbeCall(Builder, Probe::Allocate,
                    {Builder.CreateZExtOrTrunc(Call->getArgOperand(Size),
                                               Builder.getInt64Ty())});
    Call->addFnAttr(Attribute::get(M.getContext(), attribute::Counted));
    Changed.push_back(Call->getFunction());
  }
  return Changed;
}

} // namespace jitscope
