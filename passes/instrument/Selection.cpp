//===- Selection.cpp - Which functions get a probe ------------------------===//

#include "instrument/Selection.h"
#include "instrument/SizeRule.h"
#include "support/Attributes.h"
#include "support/ProbeCalls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace jitscope {

static constexpr StringLiteral NotYetSplit = "coroutine not yet split";

static bool isUndecided(const Function &F, const InstrumentOptions &Options) {
  if (!isUserDefinition(F) || F.hasFnAttribute(attribute::Probed))
    return false;
  // The pieces of a split coroutine inherit its mark, and deserve another look.
  if (Attribute Skipped = F.getFnAttribute(attribute::Skipped);
      Skipped.isValid() &&
      (Skipped.getValueAsString() != NotYetSplit || F.isPresplitCoroutine()))
    return false;
  return !Options.NamedOnly || F.hasFnAttribute(attribute::Name);
}

using FunctionSet = SetVector<const Function *>;

static FunctionSet withCallees(FunctionSet Functions) {
  for (size_t Next = 0; Next < Functions.size(); ++Next)
    for (const Instruction &I : instructions(Functions[Next]))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const Function *Callee = Call->getCalledFunction())
          Functions.insert(Callee);
  return Functions;
}

/// The loader runs these while it relocates, before the runtime can be called.
static FunctionSet findResolvers(const Module &M) {
  FunctionSet Resolvers;
  for (const GlobalIFunc &Indirect : M.ifuncs())
    if (const Function *Resolver = Indirect.getResolverFunction())
      Resolvers.insert(Resolver);
  return withCallees(std::move(Resolvers));
}

/// These run before the runtime is ready too, and a probe may call them itself.
static FunctionSet findAllocator(const Module &M) {
  FunctionSet Parts;
  for (StringRef Name : {"malloc", "calloc", "realloc", "free", "memalign",
                         "aligned_alloc", "posix_memalign"})
    if (const Function *F = M.getFunction(Name))
      Parts.insert(F);
  return withCallees(std::move(Parts));
}

/// Only debug information remembers what the optimiser has inlined.
static DenseSet<const DISubprogram *> findInlined(const Module &M) {
  DenseSet<const DISubprogram *> Inlined;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      for (const DILocation *Location = I.getDebugLoc();
           Location && Location->getInlinedAt();
           Location = Location->getInlinedAt())
        Inlined.insert(Location->getScope()->getSubprogram());
  return Inlined;
}

static SmallVector<GlobPattern, 0> compileGlobs(ArrayRef<std::string> Globs,
                                                LLVMContext &Context) {
  SmallVector<GlobPattern, 0> Patterns;
  for (const std::string &Glob : Globs) {
    if (Expected<GlobPattern> Pattern = GlobPattern::create(Glob))
      Patterns.push_back(std::move(*Pattern));
    else
      Context.emitError("jitscope: '" + Glob +
                        "': " + toString(Pattern.takeError()));
  }
  return Patterns;
}

static bool matchesAny(ArrayRef<GlobPattern> Patterns, StringRef Name) {
  return any_of(Patterns, [&](const GlobPattern &P) { return P.match(Name); });
}

namespace {
class Selector {
public:
  Selector(Module &M, const InstrumentOptions &Options)
      : Options(Options),
        Included(compileGlobs(Options.Include, M.getContext())),
        Excluded(compileGlobs(Options.Exclude, M.getContext())),
        Small(findSmallFunctions(M, Options.MinSize)),
        Resolvers(findResolvers(M)), Allocator(findAllocator(M)),
        Inlined(findInlined(M)) {}

  Decision decide(Function &F) const;

private:
  StringRef findObstacle(const Function &F) const;
  StringRef findObjection(const Function &F,
                          const Description &Described) const;

  const InstrumentOptions &Options;
  SmallVector<GlobPattern, 0> Included;
  SmallVector<GlobPattern, 0> Excluded;
  DenseSet<const Function *> Small;
  FunctionSet Resolvers;
  FunctionSet Allocator;
  DenseSet<const DISubprogram *> Inlined;
};
} // namespace

/// Says why it would be wrong to add any call to \p F, if it would.
StringRef Selector::findObstacle(const Function &F) const {
  // A call would clobber registers that the assembly expects.
  if (F.hasFnAttribute(Attribute::Naked))
    return "naked function";
  // The entry and the exit would end up in different functions.
  if (F.isPresplitCoroutine())
    return NotYetSplit;
  // A call without the right funclet bundle is taken to be unreachable.
  if (F.hasPersonalityFn() &&
      isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn())))
    return "funclet exception handling";
  if (Resolvers.contains(&F))
    return "runs in an ifunc resolver";
  if (Allocator.contains(&F))
    return "part of malloc";
  if (Options.CountBlocks && F.size() > JITSCOPE_MAX_BLOCKS)
    return "too many blocks to count";
  return "";
}

/// Says why the front end or the user wants no probe in \p F, if either does.
StringRef Selector::findObjection(const Function &F,
                                  const Description &Described) const {
  StringRef Wish = F.getFnAttribute(attribute::Probe).getValueAsString();
  if (F.hasFnAttribute(Attribute::NoProfile))
    return "marked noprofile";
  if (Wish == "never")
    return "forbidden by the front end";
  if (matchesAny(Included, Described.Name))
    return "";
  if (matchesAny(Excluded, Described.Name))
    return "excluded";
  // A wrapper is the only trace of a small function called from outside.
  if (Wish == "always" || Described.Role != JITSCOPE_ROLE_BODY)
    return "";
  return Small.contains(&F) ? "small" : "";
}

Decision Selector::decide(Function &F) const {
  Decision Result{.F = &F,
                  .Described = Description::of(F),
                  .SkipReason = findObstacle(F),
                  .IsAlsoInlined = Inlined.contains(F.getSubprogram())};
  Result.CanCallRuntime = Result.SkipReason.empty();
  if (Result.CanCallRuntime)
    Result.SkipReason = findObjection(F, Result.Described);
  return Result;
}

bool isUserDefinition(const Function &F) {
  // An available_externally body is only a copy, which is never emitted.
  if (F.isDeclarationForLinker())
    return false;
  // ORC makes the last two, to run a module's constructors and destructors.
  return none_of(
      ArrayRef<StringRef>{RuntimePrefix, "__orc_init_func.",
                          "__orc_deinit_func."},
      [&](StringRef Prefix) { return F.getName().starts_with(Prefix); });
}

std::vector<Decision> selectFunctions(Module &M,
                                      const InstrumentOptions &Options) {
  Selector Rules(M, Options);
  std::vector<Decision> Decisions;
  for (Function &F : M)
    if (isUndecided(F, Options))
      Decisions.push_back(Rules.decide(F));
  return Decisions;
}

} // namespace jitscope
