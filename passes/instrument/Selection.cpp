//===- Selection.cpp - Which functions get a probe ------------------------===//

#include "instrument/Selection.h"
#include "instrument/Attributes.h"
#include "instrument/SizeRule.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/EHPersonalities.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace jitscope {

static bool isUndecided(const Function &F, const InstrumentOptions &Options) {
  // An available_externally body is only a copy, which is never emitted.
  if (F.isDeclarationForLinker() || F.getName().starts_with(RuntimePrefix))
    return false;
  if (F.hasFnAttribute(attribute::Probed) ||
      F.hasFnAttribute(attribute::Skipped))
    return false;
  return !Options.NamedOnly || F.hasFnAttribute(attribute::Name);
}

/// Says why no option can give \p F a probe, if that is so.
static StringRef findObstacle(const Function &F) {
  // A call would clobber registers that the assembly expects.
  if (F.hasFnAttribute(Attribute::Naked))
    return "naked function";
  if (F.hasFnAttribute(Attribute::NoProfile))
    return "marked noprofile";
  // The entry and the exit would end up in different functions.
  if (F.isPresplitCoroutine())
    return "coroutine not yet split";
  // A call without the right funclet bundle is taken to be unreachable.
  if (F.hasPersonalityFn() &&
      isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn())))
    return "funclet exception handling";
  return "";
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

std::vector<Decision> selectFunctions(Module &M,
                                      const InstrumentOptions &Options) {
  auto Included = compileGlobs(Options.Include, M.getContext());
  auto Excluded = compileGlobs(Options.Exclude, M.getContext());
  DenseSet<const Function *> Small = findSmallFunctions(M, Options.MinSize);

  auto FindSkipReason = [&](const Function &F,
                            const Description &Described) -> StringRef {
    if (StringRef Obstacle = findObstacle(F); !Obstacle.empty())
      return Obstacle;
    if (matchesAny(Included, Described.Name))
      return "";
    if (matchesAny(Excluded, Described.Name))
      return "excluded";
    // A wrapper is the only trace of a small function called from outside.
    if (Small.contains(&F) && Described.Role == JITSCOPE_ROLE_BODY)
      return "small";
    return "";
  };

  std::vector<Decision> Decisions;
  for (Function &F : M) {
    if (!isUndecided(F, Options))
      continue;
    Description Described = Description::of(F);
    StringRef SkipReason = FindSkipReason(F, Described);
    Decisions.push_back({&F, std::move(Described), SkipReason});
  }
  return Decisions;
}

} // namespace jitscope
