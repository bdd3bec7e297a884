//===- LowerPass.cpp - Expand probes into the inline fast path ------------===//
//
// probes.h gives the same logic in C.
//
//===----------------------------------------------------------------------===//

#include "jitscope/Passes.h"
#include "jitscope/probes.h"
#include "support/Compat.h"
#include "support/Effects.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

static constexpr Align WordAlign = Align::Constant<8>();

/// Elsewhere the slot may not be at a fixed offset from the thread pointer.
static bool hasFastPath(const Module &M) {
  Triple Target = getTarget(M);
  return Target.isOSLinux() && M.getDataLayout().getPointerSize() == 8 &&
         (Target.getArch() == Triple::x86_64 ||
          Target.getArch() == Triple::aarch64);
}

static bool isFrameLayout(const Instruction &I) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return Alloca->isStaticAlloca();
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::localescape;
}

/// Splitting the entry block would turn the allocas after the split into
/// dynamic ones, and llvm.localescape is valid only there.
static void hoistFrameLayout(Function &F) {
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

/// Returns null if the optimiser has merged the probes of several functions.
static ConstantInt *readField(Value *Descriptor, size_t Offset, Type *Read) {
  auto *Global = dyn_cast<GlobalVariable>(Descriptor);
  if (!Global)
    return nullptr;
  return dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConstPtr(
      Global, Read, APInt(64, Offset), Global->getDataLayout()));
}

/// Of a function, or of its blocks.
static Value *getId(FastPathBuilder &Builder, Value *Descriptor) {
  static_assert(offsetof(jitscope_function, id) == 0 &&
                offsetof(jitscope_blocks, id) == 0);
  if (ConstantInt *Id = readField(Descriptor, 0, Builder.getInt64Ty()))
    return Id;
  return Builder.load(Builder.getInt64Ty(), Descriptor);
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

/// Replaces \p Call, which begins the block where the two arms meet.
static void replaceWithEither(CallInst &Call, Instruction &Fast,
                              Instruction &Slow) {
  IRBuilder<> Builder(&Call);
  PHINode *Result = Builder.CreatePHI(Call.getType(), 2);
  Result->addIncoming(&Fast, Fast.getParent());
  Result->addIncoming(&Slow, Slow.getParent());
  Result->takeName(&Call);
  Call.replaceAllUsesWith(Result);
}

static void lowerEnter(CallInst &Enter) {
  FastPathBuilder Builder(&Enter);
  Type *Word = Builder.getInt64Ty();
  Type *Pointer = Builder.getPtrTy();
  Value *Descriptor = Enter.getArgOperand(0);

  Value *Id = getId(Builder, Descriptor);
  Value *Caller = Builder.load(Pointer, Builder.getSlot());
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
  // Only within one block can the slot's address fold into the store.
  Value *Slot = Builder.getSlot();
  Builder.setCurrentNode(
      Builder.load(Pointer, Callee, offsetof(jitscope_node, target)), Slot);
  auto *FastToken = cast<Instruction>(Builder.CreatePtrToInt(Caller, Word));

  Builder.SetInsertPoint(SlowEnd);
  replaceWithEither(Enter, *FastToken,
                    *createProbeCall(Builder, Probe::EnterSlow, {Descriptor}));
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
}

static void lowerCounters(CallInst &Counters) {
  FastPathBuilder Builder(&Counters);
  Value *Descriptor = Counters.getArgOperand(0);
  Value *Id = getId(Builder, Descriptor);
  Value *Current = Builder.load(Builder.getPtrTy(), Builder.getSlot());
  Value *KnownId = Builder.load(Builder.getInt64Ty(), Current,
                                offsetof(jitscope_node, blocks_id));
  auto [FastEnd, SlowEnd] =
      Builder.branchToFastIf(Builder.CreateICmpEQ(KnownId, Id));

  Builder.SetInsertPoint(FastEnd);
  LoadInst *Known = Builder.load(Builder.getPtrTy(), Current,
                                 offsetof(jitscope_node, counters));

  Builder.SetInsertPoint(SlowEnd);
  replaceWithEither(
      Counters, *Known,
      *createProbeCall(Builder, Probe::CountersSlow, {Descriptor}));
}

static void lowerCount(CallInst &Count) {
  FastPathBuilder Builder(&Count);
  Builder.increment(Builder.CreateInBoundsGEP(
      Builder.getInt64Ty(), Count.getArgOperand(0), Count.getArgOperand(1)));
}

PreservedAnalyses LowerPass::run(Module &M, ModuleAnalysisManager &) {
  if (!hasFastPath(M))
    return PreservedAnalyses::all();

  SetVector<Function *> Changed;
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
  if (Changed.empty())
    return PreservedAnalyses::all();

  addEffects(M, Changed.getArrayRef(), MemoryEffects::unknown());
  return PreservedAnalyses::none();
}

} // namespace jitscope
