//===- Accesses.cpp - How a loop walks through memory ---------------------===//

#include "explain/Accesses.h"

#include "llvm/ADT/SmallSet.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;

namespace jitscope {

namespace {
/// Accesses that move by the same step, at fixed distances from each other. An
/// unrolled loop has several for each one in the source.
struct Stream {
  bool isConsecutive() const {
    const auto *Bytes = dyn_cast<SCEVConstant>(Step);
    return Bytes && Bytes->getAPInt().abs().ule(Offsets.size() * ElementBytes);
  }

  const Instruction *First;
  const SCEVAddRecExpr *Address;
  const SCEV *Step;
  uint64_t ElementBytes;
  /// From the first, and within one step.
  SmallSet<int64_t, 8> Offsets;
};
} // namespace

static void addToStreams(Stream Access, ScalarEvolution &Evolution,
                         SmallVectorImpl<Stream> &Streams) {
  if (const auto *Step = dyn_cast<SCEVConstant>(Access.Step))
    for (Stream &Each : Streams)
      if (std::optional<APInt> Distance = Evolution.computeConstantDifference(
              Access.Address, Each.Address)) {
        int64_t Period = Step->getAPInt().abs().getSExtValue();
        Each.Offsets.insert(((Distance->getSExtValue() % Period) + Period) %
                            Period);
        return;
      }
  Access.Offsets.insert(0);
  Streams.push_back(std::move(Access));
}

/// The value that \p Step is a fixed multiple of, if there is one.
static Value *findFactor(const SCEV *Step) {
  if (const auto *Product = dyn_cast<SCEVMulExpr>(Step);
      Product && Product->getNumOperands() == 2 &&
      isa<SCEVConstant>(Product->getOperand(0)))
    Step = Product->getOperand(1);
  const auto *Factor = dyn_cast<SCEVUnknown>(Step);
  return Factor ? Factor->getValue() : nullptr;
}

/// A step of four strides may come from a[::4], or from unrolling. In the
/// second case, other accesses fill the gaps.
static bool skipsElements(const Stream &Of, ArrayRef<Stream> All) {
  const auto *Product = dyn_cast<SCEVMulExpr>(Of.Step);
  SmallPtrSet<const SCEV *, 8> Addresses;
  for (const Stream &Each : All)
    if (Each.Step == Of.Step)
      Addresses.insert(Each.Address);
  return Product && cast<SCEVConstant>(Product->getOperand(0))
                        ->getAPInt()
                        .abs()
                        .ugt(Addresses.size());
}

/// How far \p Address moves in one iteration of \p Outer. Null if it stays.
static const SCEV *findStep(const SCEV *Address, const Loop &Outer) {
  SmallVector<const SCEV *> Terms = {Address};
  while (!Terms.empty()) {
    const SCEV *Term = Terms.pop_back_val();
    if (const auto *Steps = dyn_cast<SCEVAddRecExpr>(Term)) {
      if (Steps->getLoop() == &Outer)
        return Steps->getOperand(1);
      Terms.push_back(Steps->getStart());
    } else if (isa<SCEVAddExpr>(Term)) {
      append_range(Terms, Term->operands());
    }
  }
  return nullptr;
}

static bool isOneElement(const SCEV *Step, const Stream &Of,
                         const UnitStrides &Strides) {
  if (const auto *Bytes = dyn_cast_if_present<SCEVConstant>(Step))
    return Bytes->getAPInt().abs() == Of.ElementBytes;
  const auto *Stride = dyn_cast_if_present<SCEVUnknown>(Step);
  return Stride && Strides.contains(Stride->getValue());
}

/// The symbol of the inlined function that has \p Access, or empty. That
/// function has its own names and types for the arrays.
static StringRef findInlined(const Instruction &Access) {
  const DILocation *At = Access.getDebugLoc();
  StringRef Symbol =
      At ? At->getScope()->getSubprogram()->getLinkageName() : "";
  return At && At->getInlinedAt() && Symbol != Access.getFunction()->getName()
             ? Symbol
             : "";
}

static void addLayout(UnitStride Of, const Instruction &Access,
                      LoopFacts &Facts) {
  StringRef Inlined = findInlined(Access);
  bool IsHidden = Of.IsCertain && !takesAnyLayout(Inlined);
  Facts.add({IsHidden ? obstacle::HiddenLayout : obstacle::UnknownLayout,
             Access.getDebugLoc().get(), Inlined.empty() ? Of.Array.str() : "",
             Of.IsCertain || Of.IsLast ? "" : obstacle::NotLastAxis});
}

static StringRef nameArray(const Stream &Of, ScalarEvolution &Evolution) {
  const auto *Base =
      dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Of.Address));
  return Base && findInlined(*Of.First).empty()
             ? findArrayName(*Base->getValue())
             : "";
}

/// Notes the arrays that would be walked in order if \p Outer were innermost,
/// unless as many others would then be walked across, as in a transposition.
static void compareWithOuter(const Loop &Outer, ArrayRef<Stream> Streams,
                             ScalarEvolution &Evolution,
                             const UnitStrides &Strides, LoopFacts &Facts) {
  SmallPtrSet<const SCEV *, 4> Better, Worse;
  SmallVector<const Stream *> Across;
  for (const Stream &Each : Streams) {
    const SCEV *OuterStep = findStep(Each.Address, Outer);
    bool IsInOrder =
        Each.isConsecutive() || Strides.contains(findFactor(Each.Step));
    bool WouldBeInOrder = isOneElement(OuterStep, Each, Strides);
    if (!IsInOrder && WouldBeInOrder) {
      Better.insert(Evolution.getPointerBase(Each.Address));
      Across.push_back(&Each);
    } else if (IsInOrder && OuterStep && !WouldBeInOrder) {
      Worse.insert(Evolution.getPointerBase(Each.Address));
    }
  }
  if (Better.size() > Worse.size())
    for (const Stream *Each : Across)
      Facts.add(obstacle::StridedAccess, *Each->First,
                nameArray(*Each, Evolution));
}

void inspectAccesses(const Loop &L, Analyses &Known, const UnitStrides &Strides,
                     LoopFacts &Facts, AssumedStrides &Assumed) {
  ScalarEvolution &Evolution = Known.Evolution;
  SmallVector<Stream> Streams;
  for (Instruction *I : listOwnInstructions(L)) {
    Value *Pointer = getLoadStorePointerOperand(I);
    if (!Pointer || Evolution.isLoopInvariant(Evolution.getSCEV(Pointer), &L))
      continue;
    const auto *Address = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Pointer));
    uint64_t Bytes = I->getDataLayout()
                         .getTypeAllocSize(getLoadStoreType(I))
                         .getKnownMinValue();
    if (Address && Address->isAffine())
      addToStreams({I, Address, Address->getOperand(1), Bytes}, Evolution,
                   Streams);
    else
      Facts.add(obstacle::Scattered, *I);
  }

  for (const Stream &Each : Streams) {
    if (Value *Stride = findFactor(Each.Step);
        Strides.contains(Stride) && !skipsElements(Each, Streams)) {
      addLayout(Strides.lookup(Stride), *Each.First, Facts);
      Assumed[Stride] = Each.ElementBytes;
    } else if (!Each.isConsecutive()) {
      Facts.add(obstacle::Scattered, *Each.First);
    }
  }
  for (const Loop *Outer = L.getParentLoop(); Outer;
       Outer = Outer->getParentLoop())
    compareWithOuter(*Outer, Streams, Evolution, Strides, Facts);
}

} // namespace jitscope
