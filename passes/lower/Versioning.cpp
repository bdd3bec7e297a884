//===- Versioning.cpp - A second copy of a loop ---------------------------===//

#include "lower/Versioning.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace jitscope {

/// A larger loop would take long to compile twice, and gain little.
static constexpr size_t MaxInstructions = 1000;

static size_t countInstructions(const Loop &L) {
  size_t Count = 0;
  for (const BasicBlock *Block : L.blocks())
    Count += Block->sizeWithoutDebug();
  return Count;
}

/// Every value that leaves the loop passes a phi there, which must now take the
/// copy's value too.
static void joinAtExits(const Loop &L, ValueToValueMapTy &Copies) {
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  for (BasicBlock *Exit : Exits)
    for (PHINode &Phi : Exit->phis())
      for (unsigned I = 0, Count = Phi.getNumIncomingValues(); I < Count; ++I)
        if (BasicBlock *From = Phi.getIncomingBlock(I); L.contains(From)) {
          Value *Copy = Copies.lookup(Phi.getIncomingValue(I));
          Phi.addIncoming(Copy ? Copy : Phi.getIncomingValue(I),
                          cast<BasicBlock>(Copies[From]));
        }
}

bool addLoopVersion(Loop &L, DominatorTree &Dominators, LoopInfo &Loops,
                    function_ref<Value *(Instruction &)> Switch,
                    ValueToValueMapTy &Copies) {
  if (!L.isSafeToClone() || countInstructions(L) > MaxInstructions)
    return false;
  formLCSSARecursively(L, Dominators, &Loops, /*SE=*/nullptr);

  BasicBlock *Header = L.getHeader();
  Function *F = Header->getParent();
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : L.blocks())
    Copies[Block] =
        Blocks.emplace_back(CloneBasicBlock(Block, Copies, ".tallied", F));
  remapInstructionsInBlocks(Blocks, Copies);
  joinAtExits(L, Copies);

  auto *NewHeader = cast<BasicBlock>(Copies[Header]);
  SmallPtrSet<BasicBlock *, 16> IsCopy(Blocks.begin(), Blocks.end());
  BasicBlock *Rest = Header->splitBasicBlock(Header->getFirstNonPHIIt());
  Instruction *Onwards = Header->getTerminator();
  BranchInst::Create(NewHeader, Rest, Switch(*Onwards), Onwards->getIterator())
      ->setDebugLoc(Onwards->getDebugLoc());
  Onwards->eraseFromParent();
  for (PHINode &Phi : Header->phis()) {
    auto *Copy = cast<PHINode>(Copies[&Phi]);
    Copy->removeIncomingValueIf([&](unsigned I) {
      return !IsCopy.contains(Copy->getIncomingBlock(I));
    });
    Copy->addIncoming(&Phi, Header);
  }
  return true;
}

} // namespace jitscope
