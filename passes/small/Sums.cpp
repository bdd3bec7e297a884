//===- Sums.cpp - Counting the calls of small functions -------------------===//

#include "small/Sums.h"
#include "small/Callees.h"
#include "small/Harm.h"
#include "support/Attributes.h"
#include "support/Effects.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace jitscope {

/// Marks a call of __jitscope_add_calls that is not settled yet. Its value is
/// the callee's symbol.
static constexpr StringLiteral SumOf = "jitscope-sum-of";
/// Marks one whose callee is called on only one side of a branch.
static constexpr StringLiteral Conditional = "jitscope-conditional";

/// Each sum is handed over on each way out, so the code would grow as the
/// square of a long function's length.
static constexpr size_t MaxCallees = 32;

static bool changesRegion(const Instruction &I) {
  if (isProbeCall(I, Probe::RegionBegin) || isProbeCall(I, Probe::RegionEnd))
    return true;
  // The host closes regions through a helper of its own.
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() &&
         Callee->getName().starts_with(RuntimePrefix);
}

using CallsByCallee = MapVector<Function *, SmallVector<CallBase *>>;

static void addSumsTo(Function &F, const CallsByCallee &Calls,
                      DescriptorBuilder &Descriptors) {
  SmallVector<Instruction *> Ends;
  for (Instruction &I : instructions(F))
    if (isa<ReturnInst>(I) || changesRegion(I))
      Ends.push_back(&I);

  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<AllocaInst *> Variables;
  for (const auto &[Callee, Sites] : Calls) {
    IRBuilder<> Builder(&F.getEntryBlock(), F.getEntryBlock().begin());
    Type *Word = Builder.getInt64Ty();
    AllocaInst *Variable = Variables.emplace_back(Builder.CreateAlloca(Word));
    Builder.CreateStore(Builder.getInt64(0), Variable);
    bool IsConditional = false;
    for (CallBase *Site : Sites) {
      IsConditional =
          IsConditional || isInBranch(*Site->getParent(), Dominators, Loops);
      Builder.SetInsertPoint(Site);
      Value *Before = Builder.CreateLoad(Word, Variable);
      Builder.CreateStore(Builder.CreateAdd(Before, Builder.getInt64(1)),
                          Variable);
    }
    Constant *Counted = describeWithCallees(*Callee, Descriptors);
    for (Instruction *End : Ends) {
      Builder.SetInsertPoint(End);
      CallInst *Sum =
          createProbeCall(Builder, Probe::AddCalls,
                          {Counted, Builder.CreateLoad(Word, Variable)});
      Sum->addFnAttr(Attribute::get(F.getContext(), SumOf, Callee->getName()));
      if (IsConditional)
        Sum->addFnAttr(Attribute::get(F.getContext(), Conditional));
      Builder.CreateStore(Builder.getInt64(0), Variable);
    }
  }
  PromoteMemToReg(Variables, Dominators);
}

/// Adds to \p Missed those of \p Callees that \p F uses in any other way.
static CallsByCallee findCalls(Function &F, const StringSet<> &Callees,
                               StringSet<> &Missed) {
  CallsByCallee Calls;
  for (Instruction &I : instructions(F))
    for (Use &Operand : I.operands()) {
      auto *Callee = dyn_cast<Function>(Operand);
      if (!Callee || !Callees.contains(Callee->getName()))
        continue;
      auto *Call = dyn_cast<CallBase>(&I);
      if (Call && Call->isCallee(&Operand) &&
          Callee->hasFnAttribute(attribute::Skipped) &&
          (Calls.size() < MaxCallees || Calls.contains(Callee)))
        Calls[Callee].push_back(Call);
      else
        Missed.insert(Callee->getName());
    }
  return Calls;
}

StringSet<> addSums(Module &M, const StringSet<> &Callees) {
  DescriptorBuilder Descriptors(M);
  StringSet<> Counted, Missed;
  SmallVector<Function *> Changed;
  for (Function &F : M) {
    // Those are copies of what was compiled earlier, and count for themselves.
    if (F.hasLinkOnceLinkage() || F.hasFnAttribute(attribute::Name))
      continue;
    CallsByCallee Calls = findCalls(F, Callees, Missed);
    if (Calls.empty())
      continue;
    addSumsTo(F, Calls, Descriptors);
    Changed.push_back(&F);
    for (const auto &[Callee, Sites] : Calls)
      Counted.insert(Callee->getName());
  }
  addEffects(M, Changed, MemoryEffects::inaccessibleMemOnly());
  for (StringRef Symbol : Missed.keys())
    Counted.erase(Symbol);
  return Counted;
}

static StringRef getSymbol(const CallInst &Sum) {
  return Sum.getFnAttr(SumOf).getValueAsString();
}

static std::optional<uint64_t> getConstant(const CallInst &Sum) {
  const auto *Known = dyn_cast<ConstantInt>(Sum.getArgOperand(1));
  return Known ? std::optional(Known->getZExtValue()) : std::nullopt;
}

static void keepSums(Function &F, ArrayRef<CallInst *> Sums, Verdict &Result) {
  SumCosts Costs(F, Sums);
  for (CallInst *Sum : Sums) {
    SmallVector<const Instruction *> Added = Costs.listAdded(*Sum);
    if (Costs.mayDoHarmInCallers(Added))
      Result.Lost.insert(getSymbol(*Sum));
    else if (Costs.mayHaveDoneHarm(Added, Sum->hasFnAttr(Conditional)))
      Result.Doubtful.insert(getSymbol(*Sum));
    // Callers must inline the function as they would without the sum.
    auto Paid = int64_t(
        count_if(Added, [](const Instruction *I) { return !isa<PHINode>(I); }));
    Sum->addFnAttr(
        Attribute::get(F.getContext(), "call-inline-cost",
                       itostr(-Paid * InlineConstants::getInstrCost())));
    Sum->removeFnAttr(SumOf);
    Sum->removeFnAttr(Conditional);
  }
  for (CallInst *Sum : Sums)
    if (getConstant(*Sum) == 0)
      Sum->eraseFromParent();
}

/// A function without probes may be inlined into a loop that vectorises.
static void removeSums(Function &F, ArrayRef<CallInst *> Sums,
                       Verdict &Result) {
  bool IsSmall =
      F.getFnAttribute(attribute::Skipped).getValueAsString() == "small";
  MapVector<StringRef, SmallVector<CallInst *>> ByCallee;
  for (CallInst *Sum : Sums)
    ByCallee[getSymbol(*Sum)].push_back(Sum);
  for (const auto &[Symbol, Ends] : ByCallee) {
    std::optional<uint64_t> Times = getConstant(*Ends.front());
    bool IsFixed = Times && all_of(Ends, [&](const CallInst *Sum) {
                     return getConstant(*Sum) == Times;
                   });
    if (!IsSmall || !IsFixed ||
        !noteCallees(F, *Ends.front()->getArgOperand(0), *Times))
      Result.Lost.insert(Symbol);
  }
  for (CallInst *Sum : Sums)
    Sum->eraseFromParent();
}

/// An entry wrapper counts a small body itself, but not the body's callees.
static void countCalleesOfBody(Function &Wrapper,
                               DescriptorBuilder &Descriptors) {
  for (Instruction &I : instructions(Wrapper))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->getCalledFunction())
      if (Constant *Counted =
              describeCallees(*Call->getCalledFunction(), Descriptors)) {
        IRBuilder<> Builder(Call);
        createProbeCall(Builder, Probe::AddCalls,
                        {Counted, Builder.getInt64(1)});
      }
}

Verdict settleSums(Module &M) {
  MapVector<Function *, SmallVector<CallInst *>> Sums;
  for (CallInst *Call : findProbeCalls(M, Probe::AddCalls))
    if (Call->hasFnAttr(SumOf))
      Sums[Call->getFunction()].push_back(Call);

  Verdict Result;
  SmallSetVector<Function *, 2> Wrappers;
  for (const auto &[F, Own] : Sums) {
    if (!F->hasFnAttribute(attribute::Skipped)) {
      keepSums(*F, Own, Result);
      continue;
    }
    removeSums(*F, Own, Result);
    for (User *U : F->users())
      if (auto *Call = dyn_cast<CallInst>(U))
        Wrappers.insert(Call->getFunction());
  }
  DescriptorBuilder Descriptors(M);
  for (Function *Wrapper : Wrappers)
    countCalleesOfBody(*Wrapper, Descriptors);
  eraseProbeIfUnused(M, Probe::AddCalls);
  return Result;
}

} // namespace jitscope
