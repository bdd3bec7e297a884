//===- LowerPass.cpp - Expand probes into the inline fast path ------------===//
//
// probes.h gives the same logic in C.
//
//===----------------------------------------------------------------------===//

#include "jitscope/Passes.h"
#include "jitscope/probes.h"
#include "support/Effects.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

static constexpr Align WordAlign = Align::Constant<8>();

/// Elsewhere the slot may not be at a fixed offset from the thread pointer.
static bool hasFastPath(const Module &M) {
  Triple Target(M.getTargetTriple());
  if (Target.str().empty())
    Target = Triple(sys::getProcessTriple());
  return Target.isOSLinux() && M.getDataLayout().getPointerSize() == 8 &&
         (Target.getArch() == Triple::x86_64 ||
          Target.getArch() == Triple::aarch64);
}

/// Splitting the entry block would turn the allocas after the split into
/// dynamic ones, and llvm.localescape is valid only there.
static void hoistFrameLayout(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  BasicBlock::iterator Top = Entry.begin();
  for (Instruction &I : make_early_inc_range(Entry)) {
    auto *Alloca = dyn_cast<AllocaInst>(&I);
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!(Alloca && Alloca->isStaticAlloca()) &&
        !(Call && Call->getIntrinsicID() == Intrinsic::localescape))
      continue;
    if (I.getIterator() == Top)
      ++Top;
    else
      I.moveBefore(Entry, Top);
  }
}

namespace {
/// Emits accesses to the runtime's memory.
class FastPathBuilder : public IRBuilder<> {
public:
  using IRBuilder<>::IRBuilder;

  Value *getSlot() {
    Module &M = *GetInsertBlock()->getModule();
    LoadInst *Offset =
        load(getInt64Ty(),
             M.getOrInsertGlobal("__jitscope_slot_offset", getInt64Ty()));
    Offset->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(getContext(), {}));
    return CreatePtrAdd(
        CreateIntrinsic(getPtrTy(), Intrinsic::thread_pointer, {}), Offset,
        "jitscope.slot");
  }

  Value *getField(Value *Base, size_t Offset) {
    return Offset ? CreateConstInBoundsGEP1_64(getInt8Ty(), Base, Offset)
                  : Base;
  }

  LoadInst *load(Type *Loaded, Value *Base, size_t Offset = 0) {
    LoadInst *Load =
        CreateAlignedLoad(Loaded, getField(Base, Offset), WordAlign);
    Load->setNoSanitizeMetadata();
    return Load;
  }

  /// Other threads read what probes write. These are plain moves all the same.
  StoreInst *store(Value *Stored, Value *Address) {
    StoreInst *Store = CreateAlignedStore(Stored, Address, WordAlign);
    Store->setAtomic(AtomicOrdering::Monotonic);
    Store->setNoSanitizeMetadata();
    return Store;
  }

  /// Volatile, or the exit's store would make the entry's look dead.
  void setCurrentNode(Value *Node, Value *Slot) {
    store(Node, Slot)->setVolatile(true);
  }

  void increment(Value *Counter) {
    LoadInst *Count = load(getInt64Ty(), Counter);
    Count->setAtomic(AtomicOrdering::Monotonic);
    store(CreateAdd(Count, getInt64(1)), Counter);
  }

  /// Splits the block at the insertion point. Returns the ends of both arms.
  std::pair<Instruction *, Instruction *> branchToFastIf(Value *Condition) {
    Instruction *FastEnd = nullptr;
    Instruction *SlowEnd = nullptr;
    SplitBlockAndInsertIfThenElse(
        Condition, GetInsertPoint(), &FastEnd, &SlowEnd,
        MDBuilder(getContext()).createLikelyBranchWeights());
    FastEnd->getParent()->setName("jitscope.fast");
    SlowEnd->getParent()->setName("jitscope.slow");
    return {FastEnd, SlowEnd};
  }
};
} // namespace

static Value *getFunctionId(FastPathBuilder &Builder, Value *Descriptor) {
  static_assert(offsetof(jitscope_function, id) == 0);
  if (auto *Global = dyn_cast<GlobalVariable>(Descriptor);
      Global && Global->isConstant() && Global->hasDefinitiveInitializer())
    if (auto *Id = dyn_cast_or_null<ConstantInt>(
            Global->getInitializer()->getAggregateElement(0U));
        Id && Id->getBitWidth() == 64)
      return Id;
  // The optimiser has merged the probes of several inlined functions.
  return Builder.load(Builder.getInt64Ty(), Descriptor);
}

static void lowerEnter(CallInst &Enter) {
  FastPathBuilder Builder(&Enter);
  Type *Word = Builder.getInt64Ty();
  Type *Pointer = Builder.getPtrTy();
  Value *Descriptor = Enter.getArgOperand(0);

  Value *Id = getFunctionId(Builder, Descriptor);
  Value *Slot = Builder.getSlot();
  Value *Caller = Builder.load(Pointer, Slot);
  // If a signal handler grows the table in between, the old mask still fits.
  LoadInst *Mask = Builder.load(Word, Caller, offsetof(jitscope_node, mask));
  Mask->setAtomic(AtomicOrdering::Acquire, SyncScope::SingleThread);
  Value *Children =
      Builder.load(Pointer, Caller, offsetof(jitscope_node, children));
  Value *Callee = Builder.load(
      Pointer, Builder.CreateInBoundsGEP(Pointer, Children,
                                         Builder.CreateAnd(Mask, Id)));
  Value *CountedId =
      Builder.load(Word, Callee, offsetof(jitscope_node, counted_id));
  auto [FastEnd, SlowEnd] =
      Builder.branchToFastIf(Builder.CreateICmpEQ(CountedId, Id));

  Builder.SetInsertPoint(FastEnd);
  Builder.increment(Builder.getField(Callee, offsetof(jitscope_node, calls)));
  Builder.setCurrentNode(
      Builder.load(Pointer, Callee, offsetof(jitscope_node, target)), Slot);
  Value *FastToken = Builder.CreatePtrToInt(Caller, Word);

  Builder.SetInsertPoint(SlowEnd);
  Value *SlowToken = createProbeCall(Builder, Probe::EnterSlow, {Descriptor});

  Builder.SetInsertPoint(Enter.getParent(), Enter.getParent()->begin());
  PHINode *Token = Builder.CreatePHI(Word, 2);
  Token->addIncoming(FastToken, FastEnd->getParent());
  Token->addIncoming(SlowToken, SlowEnd->getParent());
  Token->takeName(&Enter);
  Enter.replaceAllUsesWith(Token);
  Enter.eraseFromParent();
}

static void lowerExit(CallInst &Exit) {
  FastPathBuilder Builder(&Exit);
  Value *Token = Exit.getArgOperand(0);
  auto [FastEnd, SlowEnd] = Builder.branchToFastIf(
      Builder.CreateIsNull(Builder.CreateAnd(Token, JITSCOPE_TOKEN_TIMED)));

  Builder.SetInsertPoint(FastEnd);
  Value *Slot = Builder.getSlot();
  Builder.setCurrentNode(Builder.CreateIntToPtr(Token, Builder.getPtrTy()),
                         Slot);

  Builder.SetInsertPoint(SlowEnd);
  createProbeCall(Builder, Probe::ExitSlow, {Token});
  Exit.eraseFromParent();
}

PreservedAnalyses LowerPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<CallInst *> Enters = findProbeCalls(M, Probe::Enter);
  SmallVector<CallInst *> Exits = findProbeCalls(M, Probe::Exit);
  if ((Enters.empty() && Exits.empty()) || !hasFastPath(M))
    return PreservedAnalyses::all();

  SetVector<Function *> Changed;
  for (CallInst *Call : concat<CallInst *>(Enters, Exits))
    if (Changed.insert(Call->getFunction()))
      hoistFrameLayout(*Call->getFunction());
  for (CallInst *Enter : Enters)
    lowerEnter(*Enter);
  for (CallInst *Exit : Exits)
    lowerExit(*Exit);

  eraseProbeIfUnused(M, Probe::Enter);
  eraseProbeIfUnused(M, Probe::Exit);
  addEffects(M, Changed.getArrayRef(), MemoryEffects::unknown());
  return PreservedAnalyses::none();
}

} // namespace jitscope
