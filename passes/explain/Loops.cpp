//===- Loops.cpp - What holds a function's loops back ---------------------===//

#include "explain/Loops.h"
#include "explain/Accesses.h"
#include "explain/Calls.h"
#include "explain/Exits.h"
#include "explain/Precision.h"
#include "explain/Vectoriser.h"
#include "explain/Wraparound.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace jitscope {

static const DILocation *findLastLine(const BasicBlock &Block) {
  for (const Instruction &I : reverse(Block))
    if (I.getDebugLoc() && I.getDebugLoc().getLine())
      return I.getDebugLoc();
  return nullptr;
}

/// Clang says where a loop starts. Numba does not, but of the branches that
/// leave the loop, the one with the first line is the `for` or the `while`.
static const DILocation *findStart(const Loop &L) {
  if (const MDNode *Properties = L.getLoopID())
    for (const MDOperand &Each : Properties->operands())
      if (const auto *Start = dyn_cast_if_present<DILocation>(Each.get()))
        return Start;
  // A branch in an inlined function comes after all of its caller's.
  auto Rank = [](const DILocation *At) {
    unsigned Depth = 0;
    for (const DILocation *In = At->getInlinedAt(); In; In = In->getInlinedAt())
      ++Depth;
    return std::pair(Depth, At->getLine());
  };
  const DILocation *First = nullptr;
  for (const BasicBlock *Block : L.blocks())
    if (const DILocation *At =
            L.isLoopExiting(Block) ? findLastLine(*Block) : nullptr;
        At && (!First || Rank(At) < Rank(First)))
      First = At;
  return First ? First : findLastLine(*L.getHeader());
}

static bool isGather(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return is_contained({Intrinsic::masked_gather, Intrinsic::masked_scatter},
                        Call->getIntrinsicID());
  // Without such instructions, a vector is filled from single loads, or each
  // address is taken out of a vector.
  if (isa<InsertElementInst>(I))
    return isa<LoadInst>(I.getOperand(1)) && !isa<Constant>(I.getOperand(0));
  return isa<ExtractElementInst>(I) &&
         (I.getType()->isPointerTy() ||
          any_of(I.users(), IsaPred<GetElementPtrInst>));
}

static void inspectVectors(const Loop &L, LoopFacts &Facts) {
  size_t Vector = 0, Scalar = 0;
  for (const Instruction *I : listOwnInstructions(L)) {
    Facts.HasGathers |= isGather(*I);
    Type *Data = isa<StoreInst>(I) ? I->getOperand(0)->getType() : I->getType();
    if (Data->isVectorTy())
      Vector += isa<LoadInst, StoreInst, BinaryOperator, CallInst>(I);
    else
      Scalar += isa<LoadInst, StoreInst>(I) ||
                (isa<BinaryOperator, CallInst>(I) && Data->isFloatingPointTy());
  }
  // The scalar loop that finishes the job has that attribute too.
  Facts.IsVector =
      Vector > Scalar ||
      (Vector && getBooleanLoopAttribute(&L, "llvm.loop.isvectorized"));
  Facts.HasGathers &= Facts.IsVector;
}

namespace {
class Inspection {
public:
  explicit Inspection(Function &F) : F(F) {}

  std::vector<LoopFacts> run() {
    describeLoops();
    removeObstacles();
    askAboutTheRest();
    return std::move(All);
  }

private:
  void describeLoops();
  void removeObstacles();
  void askAboutTheRest();
  void forEachScalarLoop(Analyses &Known,
                         function_ref<void(Loop &, LoopFacts &)> Visit);

  Function &F;
  std::vector<LoopFacts> All;
  /// A loop keeps its header through the edits.
  std::vector<const BasicBlock *> Headers;
};
} // namespace

void Inspection::describeLoops() {
  constexpr unsigned FewIterations = 16;
  Analyses Known(F);
  DenseMap<const Loop *, size_t> Indices;
  for (const Loop *L : Known.Loops.getLoopsInPreorder()) {
    Indices[L] = All.size();
    Headers.push_back(L->getHeader());
    LoopFacts &Facts = All.emplace_back();
    if (L->getParentLoop())
      Facts.Parent = Indices.lookup(L->getParentLoop());
    Facts.Start = findStart(*L);
    unsigned MostIterations = Known.Evolution.getSmallConstantMaxTripCount(L);
    Facts.IsShort = MostIterations && MostIterations < FewIterations;
    inspectVectors(*L, Facts);
    inspectCalls(*L, Known, Facts);
    inspectPrecision(*L, Facts);
    removeWraparound(*L, Known, Facts);
  }
}

void Inspection::forEachScalarLoop(
    Analyses &Known, function_ref<void(Loop &, LoopFacts &)> Visit) {
  for (auto [Header, Facts] : zip_equal(Headers, All))
    if (Loop *L = Known.Loops.getLoopFor(Header);
        L && L->getHeader() == Header && L->isInnermost() && !Facts.IsVector)
      Visit(*L, Facts);
}

void Inspection::removeObstacles() {
  UnitStrides Strides = findUnitStrides(F);
  AssumedStrides Assumed;
  SmallVector<EarlyExit> Exits;
  {
    Analyses Known(F);
    forEachScalarLoop(Known, [&](Loop &L, LoopFacts &Facts) {
      inspectAccesses(L, Known, Strides, Facts, Assumed);
      append_range(Exits, findEarlyExits(L, Known, Facts));
    });
  }
  for (auto [Stride, Bytes] : Assumed)
    Stride->replaceAllUsesWith(ConstantInt::get(Stride->getType(), Bytes));
  for (const EarlyExit &Exit : Exits)
    Exit.remove();
}

void Inspection::askAboutTheRest() {
  InstructionSet Ordered = allowReordering(F);
  Analyses Known(F);
  forEachScalarLoop(Known, [&](Loop &L, LoopFacts &Facts) {
    askVectoriser(L, Known, Ordered, Facts);
  });
}

std::vector<LoopFacts> inspectLoops(Function &F) { return Inspection(F).run(); }

} // namespace jitscope
