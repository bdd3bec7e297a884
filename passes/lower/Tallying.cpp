//===- Tallying.cpp - Counting inlined calls without probes ---------------===//

#include "lower/Tallying.h"
#include "lower/FastPath.h"
#include "lower/Promotion.h"
#include "lower/TallyPlan.h"
#include "lower/Versioning.h"
#include "support/Compat.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

namespace {
class Tallier {
public:
  Tallier(Function &F, TallyPlan Plan) : F(F), Plan(std::move(Plan)) {}

  void run(const InlinedCalls &Found);

private:
  void lookUp(Instruction &Before, GlobalVariable *Descriptor);
  Value *getCounters(IRBuilderBase &Builder) {
    return Builder.CreateLoad(Builder.getPtrTy(), Variable);
  }
  Value *getCounter(FastPathBuilder &Builder, uint32_t Index) {
    return Builder.getField(getCounters(Builder), Index * sizeof(uint64_t));
  }
  void addOne(CallInst &Before, uint32_t Index);
  void replaceCounts();
  void addVersion(BasicBlock &Header, ArrayRef<CallInst *> Moves);
  void tallyIfOn(CallInst &Enter, uint32_t Index);

  Function &F;
  TallyPlan Plan;
  /// Holds the counters of the current node.
  AllocaInst *Variable = nullptr;
  /// Entry probes in the copies of loops, where they are known to be tallied.
  SmallVector<TallyPlan::Use> Certain;
};
} // namespace

void Tallier::lookUp(Instruction &Before, GlobalVariable *Descriptor) {
  FastPathBuilder Builder(&Before);
  auto [Ends, Entry] = Builder.branchOnChild(Builder.getCurrentNode(),
                                             Builder.getId(Descriptor));
  Builder.SetInsertPoint(Ends.FastEnd);
  Builder.CreateStore(Builder.load(Builder.getPtrTy(), Entry,
                                   offsetof(jitscope_node, counters)),
                      Variable);
  Builder.SetInsertPoint(Ends.SlowEnd);
  Builder.CreateStore(createProbeCall(Builder, Probe::TallySlow, {Descriptor}),
                      Variable);
}

/// In the form that promoteCounts can take out of a loop.
void Tallier::addOne(CallInst &Before, uint32_t Index) {
  IRBuilder<> Builder(&Before);
  createProbeCall(Builder, Probe::Count,
                  {getCounters(Builder), Builder.getInt64(Index)});
}

void Tallier::replaceCounts() {
  for (auto [Addition, Index] : Plan.Additions) {
    FastPathBuilder Builder(Addition);
    if (Value *Calls = Addition->getArgOperand(1); Calls == Builder.getInt64(1))
      addOne(*Addition, Index);
    else
      Builder.increase(getCounter(Builder, Index), Calls);
    Addition->eraseFromParent();
  }
  for (auto [Count, Index] : Plan.Counts) {
    addOne(*Count, Index);
    Count->eraseFromParent();
  }
  for (CallInst *Call : Plan.Spare) {
    // Blocks that nothing can reach may still count.
    if (!Call->use_empty())
      Call->replaceAllUsesWith(PoisonValue::get(Call->getType()));
    Call->eraseFromParent();
  }
  for (auto [Counters, First] : Plan.Blocks) {
    FastPathBuilder Builder(Counters);
    Counters->replaceAllUsesWith(getCounter(Builder, First));
    Counters->eraseFromParent();
  }
}

/// Once the calls that each iteration makes are tallied, they stay so. A copy
/// of the loop then needs no tests, and no registers for their probes.
void Tallier::addVersion(BasicBlock &Header, ArrayRef<CallInst *> Moves) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  Loop &L = *Loops.getLoopFor(&Header);
  SmallVector<TallyPlan::Use> Inside;
  SmallVector<uint32_t> Tested;
  for (auto [Enter, Row] : Plan.Entries) {
    if (L.contains(Enter))
      Inside.emplace_back(Enter, Row);
    if (runsEachIteration(*Enter, L, Loops, Dominators) &&
        !Plan.isUnder(Row, Tested))
      Tested.push_back(Row);
  }
  if (Tested.empty() ||
      any_of(Moves, [&](CallInst *Move) { return L.contains(Move); }))
    return;

  auto AreAllOn = [&](Instruction &Before) {
    FastPathBuilder Builder(&Before);
    SmallVector<Value *> Counts;
    for (uint32_t Row : Tested)
      Counts.push_back(Builder.loadCounter(
          getCounter(Builder, Plan.Table.Rows[Row].Counter)));
    return Builder.CreateIsNeg(Builder.CreateAnd(Counts));
  };
  ValueToValueMapTy Copies;
  if (addLoopVersion(L, Dominators, Loops, AreAllOn, Copies))
    for (auto [Enter, Row] : Inside)
      (Plan.isUnder(Row, Tested) ? Certain : Plan.Entries)
          .emplace_back(cast<CallInst>(Copies[Enter]), Row);
}

void Tallier::tallyIfOn(CallInst &Enter, uint32_t Index) {
  static_assert(int64_t(JITSCOPE_TALLY_ON) == INT64_MIN);
  FastPathBuilder Builder(&Enter);
  Value *Count = Builder.loadCounter(getCounter(Builder, Index));
  FastPathBuilder::Arms Ends =
      Builder.branchToFastIf(Builder.CreateIsNeg(Count));
  Builder.SetInsertPoint(Ends.FastEnd);
  Builder.store(Builder.CreateAdd(Count, Builder.getInt64(1)),
                getCounter(Builder, Index));
  FastPathBuilder::keepAsSlowArm(Enter, Ends, Builder.getInt64(0));
}

static void skipIfTallied(CallInst &Exit) {
  FastPathBuilder Builder(&Exit);
  Value *Token = Exit.getArgOperand(0);
  if (auto *Phi = dyn_cast<PHINode>(Token); Phi && Phi->hasConstantValue())
    Token = Phi->hasConstantValue();
  if (Token == Builder.getInt64(0))
    Exit.eraseFromParent();
  else
    moveBefore(Exit,
               *Builder.branchToFastIf(Builder.CreateIsNull(Token)).SlowEnd);
}

static SmallVector<BasicBlock *> listHeaders(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<BasicBlock *> Headers;
  for (Loop *L : Loops.getLoopsInPreorder())
    if (any_of(L->blocks(), [](const BasicBlock *Block) {
          return any_of(*Block, [](const Instruction &I) {
            return isProbeCall(I, Probe::Enter);
          });
        }))
      Headers.push_back(L->getHeader());
  return Headers;
}

void Tallier::run(const InlinedCalls &Found) {
  hoistFrameLayout(F);
  BasicBlock &Entry = F.getEntryBlock();
  Variable = IRBuilder<>(&Entry, Entry.begin())
                 .CreateAlloca(PointerType::getUnqual(F.getContext()));
  GlobalVariable *Descriptor = Plan.Table.emit(*F.getParent());
  lookUp(Found.OwnEntry ? *Found.OwnEntry->getNextNode()
                        : *Entry.getFirstNonPHIOrDbgOrAlloca(),
         Descriptor);
  for (CallInst *Move : Found.Moves)
    lookUp(*Move->getNextNode(), Descriptor);
  replaceCounts();
  for (BasicBlock *Header : listHeaders(F))
    addVersion(*Header, Found.Moves);

  size_t Uncertain = Plan.Entries.size();
  append_range(Plan.Entries, Certain);
  SetVector<CallInst *> Exits =
      Plan.findExits().value_or(SetVector<CallInst *>());
  for (auto [Enter, Row] : ArrayRef(Plan.Entries).take_front(Uncertain))
    tallyIfOn(*Enter, Plan.Table.Rows[Row].Counter);
  for (auto [Enter, Row] : Certain) {
    addOne(*Enter, Plan.Table.Rows[Row].Counter);
    Enter->replaceAllUsesWith(Constant::getNullValue(Enter->getType()));
    Enter->eraseFromParent();
  }
  for (CallInst *Exit : Exits)
    skipIfTallied(*Exit);
  DominatorTree Dominators(F);
  PromoteMemToReg({Variable}, Dominators);
}

SetVector<Function *> tallyInlinedCalls(Module &M) {
  SetVector<Function *> Probed;
  for (Probe Kind : {Probe::Enter, Probe::AddCalls, Probe::Counters})
    for (CallInst *Call : findProbeCalls(M, Kind))
      Probed.insert(Call->getFunction());

  // Look at them all first, while every probe is still a call.
  InlinedCallFinder Finder;
  SmallVector<std::pair<Function *, InlinedCalls>, 0> All;
  for (Function *F : Probed)
    if (std::optional<InlinedCalls> Found = Finder.find(*F))
      All.emplace_back(F, std::move(*Found));

  SetVector<Function *> Changed;
  for (const auto &[F, Found] : All)
    if (TallyPlan Plan(*F, Found); Plan.isUseful()) {
      Tallier(*F, std::move(Plan)).run(Found);
      Changed.insert(F);
    }
  eraseProbeIfUnused(M, Probe::AddCalls);
  return Changed;
}

} // namespace jitscope
