//===- Calls.cpp - Operations that have no vector form --------------------===//

#include "explain/Calls.h"
#include "lines/LineTable.h"
#include "lines/Tagging.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitscope {

/// The name of the maths library's function that an intrinsic will call, or
/// empty.
static StringRef findLibraryCall(const CallBase &Call, Intrinsic::ID Builtin) {
  StringRef Name = Intrinsic::getBaseName(Builtin).split('.').second;
  bool IsCalled =
      is_contained({"acos",  "asin", "atan",   "atan2", "cos", "cosh",  "exp",
                    "exp10", "exp2", "frexp",  "ldexp", "log", "log10", "log2",
                    "pow",   "sin",  "sincos", "sinh",  "tan", "tanh"},
                   Name);
  // One of a fixed length is nearly always short, and becomes a few moves.
  const auto *Copy = dyn_cast<MemIntrinsic>(&Call);
  return IsCalled || (Copy && !isa<Constant>(Copy->getLength())) ? Name : "";
}

static std::string nameCallee(StringRef Symbol) {
  std::string Whole = demangleWithoutTags(Symbol);
  StringRef Name =
      StringRef(Whole).take_until([](char C) { return C == '(' || C == '<'; });
  // As in numba::np::arraymath::npy_max::_3clocals_3e::impl.
  if (Name.starts_with("numba::"))
    return ("Numba's " + Name.split("::_3clocals").first.rsplit("::").second)
        .str();
  return Name.str();
}

/// Empty if LLVM would inline it now that both functions are optimised.
static std::string explainNotInlining(CallBase &Call, Analyses &Known) {
  AssumptionCache OfCallee(*Call.getCalledFunction());
  InlineCost Cost = getInlineCost(
      Call, getInlineParams(/*OptLevel=*/3, /*SizeOptLevel=*/0), Known.Target,
      [&](Function &F) -> AssumptionCache & {
        return &F == Call.getCaller() ? Known.Assumptions : OfCallee;
      },
      [&](Function &) -> const TargetLibraryInfo & { return Known.Library; });
  if (Cost.isNever())
    return Cost.getReason();
  return Cost ? ""
              : formatv("too large for the inliner's threshold of {0}",
                        Cost.getThreshold())
                    .str();
}

static bool isAllocating(const CallBase &Call) {
  return classifyCall(Call) == Work::Allocation &&
         Call.getType()->isPointerTy() &&
         !Call.getCalledFunction()->getName().contains("data");
}

static void inspectCall(CallBase &Call, Analyses &Known, LoopFacts &Facts) {
  const Function *Callee = Call.getCalledFunction();
  // The library's sqrt, say, is the same as the intrinsic if it sets no errno.
  if (Intrinsic::ID Builtin = getIntrinsicForCallSite(Call, &Known.Library)) {
    if (StringRef Name = findLibraryCall(Call, Builtin); !Name.empty())
      Facts.add(obstacle::Call, Call, Name);
  } else if (!Callee) {
    Facts.add(obstacle::Call, Call,
              Call.isInlineAsm() ? "inline assembly" : "");
  } else if (isAllocating(Call)) {
    Facts.add(obstacle::Allocation, Call);
  } else if (Work Does = classifyCall(Call);
             Does != Work::Own || Callee->isDeclaration()) {
    Facts.add({obstacle::Call, Call.getDebugLoc().get(),
               nameCallee(Callee->getName()), WorkNames[size_t(Does)]});
  } else if (Callee->getName().starts_with("_ZN5numba") &&
             Callee->getName().contains("raise")) {
    // It only words an error, so inlining it would gain nothing.
    Facts.add(obstacle::EarlyExit, Call);
  } else {
    Facts.add({obstacle::NotInlined, Call.getDebugLoc().get(),
               nameCallee(Callee->getName()), explainNotInlining(Call, Known),
               Callee->getSubprogram()});
  }
}

/// Inlined or not, a generator keeps its state in memory, and tests it each
/// time.
static bool isInGenerator(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  return At && At->getInlinedAt() &&
         At->getScope()->getSubprogram()->getLinkageName().contains("4nextE");
}

void inspectCalls(const Loop &L, Analyses &Known, LoopFacts &Facts) {
  for (Instruction *I : listOwnInstructions(L)) {
    if (auto *Call = dyn_cast<CallBase>(I))
      inspectCall(*Call, Known, Facts);
    else if (isInGenerator(*I))
      Facts.add({obstacle::Call, nullptr, "a generator"});
    else if (I->getOpcode() == Instruction::FRem)
      Facts.add(obstacle::Call, *I, "fmod");
    else if (I->isIntDivRem() && !isa<Constant>(I->getOperand(1)))
      Facts.add(obstacle::IntegerDivision, *I);
  }
}

} // namespace jitscope
