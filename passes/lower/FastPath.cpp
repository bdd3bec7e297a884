//===- FastPath.cpp - Accesses to the runtime's memory --------------------===//

#include "lower/FastPath.h"
#include "jitscope/probes.h"
#include "support/Compat.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

static constexpr Align WordAlign = Align::Constant<8>();

bool callsItself(const Function &F) {
  return any_of(F.users(), [&](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    return Call && Call->getFunction() == &F;
  });
}

Value *FastPathBuilder::getField(Value *Base, size_t Offset) {
  return Offset ? CreateConstInBoundsGEP1_64(getInt8Ty(), Base, Offset) : Base;
}

LoadInst *FastPathBuilder::load(Type *Loaded, Value *Base, size_t Offset) {
  LoadInst *Load = CreateAlignedLoad(Loaded, getField(Base, Offset), WordAlign);
  Load->setNoSanitizeMetadata();
  return Load;
}

LoadInst *FastPathBuilder::loadCounter(Value *Counter) {
  LoadInst *Count = load(getInt64Ty(), Counter);
  Count->setAtomic(AtomicOrdering::Monotonic);
  return Count;
}

StoreInst *FastPathBuilder::store(Value *Stored, Value *Address) {
  StoreInst *Store = CreateAlignedStore(Stored, Address, WordAlign);
  Store->setAtomic(AtomicOrdering::Monotonic);
  Store->setNoSanitizeMetadata();
  return Store;
}

void FastPathBuilder::increase(Value *Counter, Value *Amount) {
  store(CreateAdd(loadCounter(Counter), Amount), Counter);
}

Value *FastPathBuilder::getId(Value *Descriptor) {
  static_assert(offsetof(jitscope_function, id) == 0 &&
                offsetof(jitscope_blocks, id) == 0 &&
                offsetof(jitscope_tally, id) == 0);
  // It is no constant if the optimiser has merged several functions' probes.
  if (ConstantInt *Id = readField(Descriptor, 0, getInt64Ty()))
    return Id;
  return load(getInt64Ty(), Descriptor);
}

/// Each access asks again, as only within one block can the address fold into
/// the instruction.
Value *FastPathBuilder::getSlot() {
  Module &M = *GetInsertBlock()->getModule();
  LoadInst *Offset =
      load(getInt64Ty(),
           M.getOrInsertGlobal("__jitscope_slot_offset", getInt64Ty()));
  // Kept for the exit, it would take room in every frame of a deep recursion.
  if (!callsItself(*GetInsertBlock()->getParent()))
    Offset->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(getContext(), {}));
  return CreatePtrAdd(
      CreateIntrinsic(getPtrTy(), Intrinsic::thread_pointer, {}), Offset,
      "jitscope.slot");
}

Value *FastPathBuilder::getCurrentNode() { return load(getPtrTy(), getSlot()); }

void FastPathBuilder::setCurrentNode(Value *Node) {
  // Or the exit's store would make the entry's look dead.
  store(Node, getSlot())->setVolatile(true);
}

/// The code generator fuses and regroups fast-math operations only within one
/// block. So splitting an expression at a probe could change how it rounds.
static void sinkArithmeticPast(Instruction &Split) {
  BasicBlock &Block = *Split.getParent();
  for (Instruction &I : make_early_inc_range(
           make_range(std::next(Split.getReverseIterator()), Block.rend())))
    if (isa<BinaryOperator, UnaryOperator>(I) && isa<FPMathOperator>(I) &&
        (I.hasAllowContract() || I.hasAllowReassoc()) && I.hasOneUse())
      if (auto *User = cast<Instruction>(I.user_back());
          User->getParent() == &Block && Split.comesBefore(User))
        moveBefore(I, *User);
}

FastPathBuilder::Arms FastPathBuilder::branchToFastIf(Value *Condition) {
  sinkArithmeticPast(*GetInsertPoint());
  Arms Ends;
  SplitBlockAndInsertIfThenElse(
      Condition, GetInsertPoint(), &Ends.FastEnd, &Ends.SlowEnd,
      MDBuilder(getContext()).createLikelyBranchWeights());
  Ends.FastEnd->getParent()->setName("jitscope.fast");
  Ends.SlowEnd->getParent()->setName("jitscope.slow");
  return Ends;
}

std::pair<FastPathBuilder::Arms, Value *>
FastPathBuilder::branchOnChild(Value *Parent, Value *Id) {
  // If a signal handler grows the table in between, the old mask still fits.
  LoadInst *Mask = load(getInt64Ty(), Parent, offsetof(jitscope_node, mask));
  Mask->setAtomic(AtomicOrdering::Acquire, SyncScope::SingleThread);
  Value *Children = load(getPtrTy(), Parent, offsetof(jitscope_node, children));
  Value *Child = load(
      getPtrTy(), CreateInBoundsGEP(getPtrTy(), Children, CreateAnd(Mask, Id)));
  Value *CountedId =
      load(getInt64Ty(), Child, offsetof(jitscope_node, counted_id));
  return {branchToFastIf(CreateICmpEQ(CountedId, Id)), Child};
}

PHINode *FastPathBuilder::join(Arms Ends, Value *Fast, Value *Slow) {
  PHINode *Result = PHINode::Create(Fast->getType(), 2, "",
                                    Ends.FastEnd->getSuccessor(0)->begin());
  Result->addIncoming(Fast, Ends.FastEnd->getParent());
  Result->addIncoming(Slow, Ends.SlowEnd->getParent());
  return Result;
}

void FastPathBuilder::keepAsSlowArm(CallInst &Call, Arms Ends, Value *Fast) {
  moveBefore(Call, *Ends.SlowEnd);
  PHINode *Result = join(Ends, Fast, &Call);
  Call.replaceUsesWithIf(Result,
                         [&](const Use &U) { return U.getUser() != Result; });
}

static bool isFrameLayout(const Instruction &I) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return Alloca->isStaticAlloca();
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::localescape;
}

void hoistFrameLayout(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  BasicBlock::iterator Top = Entry.begin();
  for (Instruction &I : make_early_inc_range(Entry)) {
    if (!isFrameLayout(I))
      continue;
    if (I.getIterator() == Top)
      ++Top;
    else
      I.moveBefore(Entry, Top);
  }
}

} // namespace jitscope
