//===- Tagging.cpp - Tags in each instruction's location ------------------===//

#include "lines/Tagging.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace jitscope {

/// The first that fits counts.
static constexpr std::pair<StringLiteral, Work> Prefixes[] = {
    {"NRT_incref", Work::Refcounts},
    {"NRT_decref", Work::Refcounts},
    {"NRT_adapt_", Work::ObjectMode},
    {"NRT_meminfo_", Work::ObjectMode},
    // A list that grows.
    {"NRT_MemInfo_varsize_realloc", Work::Containers},
    {"NRT_", Work::Allocation},
    // operator new and operator delete.
    {"_Znw", Work::Allocation},
    {"_Zna", Work::Allocation},
    {"_Zdl", Work::Allocation},
    {"_Zda", Work::Allocation},
    {"numba_list_", Work::Containers},
    {"numba_dict_", Work::Containers},
    {"numba_set_", Work::Containers},
    {"_ZN5numba5typed", Work::Containers},
    {"numba_xx", Work::Blas},
    {"numba_ez_", Work::Blas},
    {"numba_raw_", Work::Blas},
    {"cblas_", Work::Blas},
    {"numba_gil_", Work::ObjectMode},
    {"numba_unpickle", Work::ObjectMode}};

static bool isPythonApi(const Function &F) {
  StringRef Name = F.getName().ltrim('_');
  return F.isDeclaration() && Name.consume_front("Py") && Name.contains('_') &&
         (isUpper(Name.front()) || Name.front() == '_');
}

Work classifyCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return Work::Own;
  StringRef Name = Callee->getName();
  for (auto [Prefix, Kind] : Prefixes)
    if (Name.starts_with(Prefix))
      return Kind;
  if (is_contained({"malloc", "calloc", "realloc", "aligned_alloc",
                    "posix_memalign", "free"},
                   Name))
    return Work::Allocation;
  return isPythonApi(*Callee) ? Work::ObjectMode : Work::Own;
}

/// What is left of NRT_incref and NRT_decref where they were inlined.
static bool isCountingReference(const Instruction &I) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  const auto *By =
      Update ? dyn_cast<ConstantInt>(Update->getValOperand()) : nullptr;
  return By && By->isOne() &&
         I.getModule()->getFunction("NRT_MemInfo_call_dtor");
}

static Work classify(const Instruction &I) {
  if (const DILocation *At = I.getDebugLoc())
    if (Tag Given = Tag::fromDiscriminator(At->getDiscriminator());
        Given.Loop == Tag::FromFrontEnd)
      return Given.Does;
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return classifyCall(*Call);
  return isCountingReference(I) ? Work::Refcounts : Work::Own;
}

static bool hasLine(const Instruction &I) {
  return I.getDebugLoc() && I.getDebugLoc().getLine();
}

/// A tag needs a line, and the optimiser may have dropped it. \p I then
/// borrows that of the nearest instruction which always runs before it.
static const DILocation *borrowLine(const Instruction &I,
                                    const DominatorTree &Dominators) {
  for (const Instruction *Before = &I; Before; Before = Before->getPrevNode())
    if (hasLine(*Before))
      return Before->getDebugLoc();
  const DomTreeNode *Block = Dominators.getNode(I.getParent());
  for (Block = Block ? Block->getIDom() : nullptr; Block;
       Block = Block->getIDom())
    for (const Instruction &Before : reverse(*Block->getBlock()))
      if (hasLine(Before))
        return Before.getDebugLoc();
  return nullptr;
}

static void tagFunction(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  DenseMap<const Loop *, uint32_t> Numbers;
  for (auto [Index, Each] : enumerate(Loops.getLoopsInPreorder()))
    Numbers[Each] = Index + 1;

  for (BasicBlock &Block : F) {
    uint32_t Loop = Numbers.lookup(Loops.getLoopFor(&Block));
    for (Instruction &I : Block) {
      Work Does = classify(I);
      uint32_t Wanted = Tag{Does, Loop}.toDiscriminator();
      if (const DILocation *At = Does == Work::Own ? I.getDebugLoc().get()
                                                   : borrowLine(I, Dominators))
        I.setDebugLoc(At->getDiscriminator() == Wanted
                          ? At
                          : At->cloneWithDiscriminator(Wanted));
    }
  }
}

bool tagInstructions(Module &M) {
  bool HasLines = false;
  for (Function &F : M)
    if (!F.isDeclaration() && F.getSubprogram()) {
      tagFunction(F);
      HasLines = true;
    }
  return HasLines;
}

} // namespace jitscope
