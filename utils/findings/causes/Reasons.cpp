//===- Reasons.cpp - Why a loop is not in good vector code ----------------===//

#include "findings/causes/Reasons.h"
#include "schema/Obstacles.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace jitscope {

bool hasObstacle(const CompiledLoop &Loop, std::string_view Kind) {
  return std::ranges::count(Loop.Obstacles, Kind, &Obstacle::Kind) > 0;
}

bool showsItself(std::string_view Kind, const CompiledLoop &In) {
  if (Kind == obstacle::StridedAccess)
    return In.HasGathers || hasObstacle(In, obstacle::Scattered);
  return In.HasGathers &&
         (Kind == obstacle::HiddenLayout || Kind == obstacle::IndexWraparound ||
          Kind == obstacle::UnknownLayout);
}

static std::string translateRemark(const Obstacle &Remark) {
  static const std::map<std::string_view, const char *> Known = {
      {"NonReductionValueUsedOutsideLoop",
       "each iteration needs a value from the one before"},
      {"UnsupportedPhi", "each iteration needs a value from the one before"},
      {"UnidentifiedPHI", "each iteration needs a value from the one before"},
      {"UnsafeDep", "an iteration may use memory that another one writes"},
      {"CantIdentifyArrayBounds",
       "LLVM cannot tell whether its stores overlap its other accesses"},
      {"CantComputeNumberOfIterations",
       "how often it will run is not known when it starts"},
      {"UnsupportedUncountableLoop",
       "how often it will run is not known when it starts"},
      {"CFGNotUnderstood", "its branches are too involved for the vectoriser"},
      {"NoCFGForSelect", "it has a branch that cannot be turned into a mask"}};
  auto Found = Known.find(Remark.Name);
  return Found == Known.end() ? absl::StrCat("LLVM says \"", Remark.Text, "\"")
                              : Found->second;
}

/// Null where the callee's name says more.
static const char *describeWork(Work Does) {
  switch (Does) {
  case Work::Containers:
    return "it uses a typed container";
  case Work::ObjectMode:
    return "it runs Python";
  case Work::Refcounts:
    return "it counts references";
  default:
    return nullptr;
  }
}

static std::string nameArray(const Obstacle &Found) {
  return Found.Name.empty() ? "an array" : absl::StrCat("`", Found.Name, "`");
}

std::string describeObstacle(const Obstacle &Found) {
  static const std::map<std::string_view, const char *> Fixed = {
      {obstacle::Allocation, "it allocates memory"},
      {obstacle::EarlyExit, "it can end early, depending on the data"},
      {obstacle::IndexWraparound,
       "an index may be negative, so each access is checked and wrapped"},
      {obstacle::IntegerDivision,
       "it divides integers, for which there is no vector instruction"},
      {obstacle::MixedPrecision,
       "32-bit floats are converted to 64 bits and back"},
      {obstacle::ReductionOrder,
       "a floating-point sum or product has to keep its order"},
      {obstacle::Scattered,
       "its accesses are not known to be of consecutive elements"},
      {obstacle::StridedAccess,
       "it jumps through memory that an outer loop walks in order"},
      {obstacle::ZeroCheck,
       "the check for division by zero can leave the loop"}};
  if (auto Words = Fixed.find(Found.Kind); Words != Fixed.end())
    return Words->second;
  if (Found.Kind == obstacle::UnknownLayout)
    return absl::StrCat(nameArray(Found), " is not known to be contiguous");
  if (Found.Kind == obstacle::HiddenLayout)
    return absl::StrCat("iterating over ", nameArray(Found),
                        ", or a view of it, hides that it is contiguous");
  if (Found.Kind == obstacle::Call)
    if (const char *Words = describeWork(parseWork(Found.Text)))
      return Words;
  if (Found.Kind == obstacle::Call || Found.Kind == obstacle::NotInlined)
    return absl::StrCat("it calls ",
                        Found.Name.empty() ? "through a pointer" : Found.Name);
  return Found.Kind == obstacle::Remark ? translateRemark(Found) : "";
}

static void addOnce(std::vector<std::string> &Clauses, std::string Clause) {
  if (!Clause.empty() && std::ranges::count(Clauses, Clause) == 0)
    Clauses.push_back(std::move(Clause));
}

/// Whether it may only follow from another obstacle, or matters little beside
/// it.
static bool isImplied(const Obstacle &Found, const CompiledLoop &In) {
  auto IsCall = [](const Obstacle &Each) {
    return Each.Kind == obstacle::Call || Each.Kind == obstacle::NotInlined;
  };
  if (hasObstacle(In, obstacle::Allocation))
    return Found.Kind != obstacle::Allocation;
  if (std::ranges::any_of(In.Obstacles, IsCall))
    return !IsCall(Found);
  if (hasObstacle(In, obstacle::StridedAccess))
    return Found.Kind == obstacle::Remark || Found.Kind == obstacle::Scattered;
  return Found.Kind == obstacle::Remark && hasObstacle(In, obstacle::Scattered);
}

static std::vector<std::string> describeVersion(const LoopVersion &Version) {
  const CompiledLoop &Compiled = *Version.Compiled;
  std::vector<std::string> Clauses;
  if (!Version.IsInnermost)
    Clauses.emplace_back(
        "it holds another loop, and only innermost loops are vectorised");
  for (const Obstacle &Each : Compiled.Obstacles)
    if (!isImplied(Each, Compiled))
      addOnce(Clauses, describeObstacle(Each));
  return Clauses;
}

static const char *explainWithoutObstacle(const SourceLoop &Loop,
                                          const CompiledLoop &Ran) {
  if (Ran.IsShort)
    return "it runs only a few times";
  if (std::ranges::any_of(Loop.Versions, [](const LoopVersion &Each) {
        return Each.Compiled->IsVector;
      }))
    return "it has a vector version, and the scalar one ran: there were few "
           "iterations, or a check failed, as when arrays overlap";
  return "nothing forbids vector code: LLVM judged that it would not pay, or "
         "was not asked for it";
}

std::string explainLoop(const SourceLoop &Loop) {
  constexpr size_t MaxClauses = 4;
  bool IsMostlyVector = Loop.VectorSamples * 2 > Loop.Time.Samples;
  auto Ran = std::ranges::find(
      Loop.Versions, IsMostlyVector,
      [](const LoopVersion &Each) { return Each.Compiled->IsVector; });
  const LoopVersion &Version =
      Ran == Loop.Versions.end() ? Loop.Versions.front() : *Ran;

  std::vector<std::string> Clauses;
  if (Version.Compiled->HasGathers)
    Clauses.emplace_back(
        "its vectors are loaded or stored one element at a time");
  // Another version may show better how the addresses are worked out.
  for (const LoopVersion &Other : Loop.Versions)
    for (const Obstacle &Each : Other.Compiled->Obstacles)
      if (&Other != &Version && showsItself(Each.Kind, *Version.Compiled))
        addOnce(Clauses, describeObstacle(Each));
  // Such a clause says more than that the accesses are scattered.
  if (!Clauses.empty() && hasObstacle(*Version.Compiled, obstacle::Scattered))
    return absl::StrJoin(Clauses, "; ");
  for (std::string &Clause : describeVersion(Version))
    addOnce(Clauses, std::move(Clause));
  if (Clauses.empty() && !Version.Compiled->IsVector)
    return explainWithoutObstacle(Loop, *Version.Compiled);
  Clauses.resize(std::min(Clauses.size(), MaxClauses));
  return absl::StrJoin(Clauses, "; ");
}

std::string listNotInlined(const SourceLoop &Loop) {
  std::vector<std::string> Calls;
  for (const LoopVersion &Version : Loop.Versions)
    for (const Obstacle &Each : Version.Compiled->Obstacles)
      if (Each.Kind == obstacle::NotInlined)
        addOnce(Calls, Each.Text.empty()
                           ? Each.Name
                           : absl::StrCat(Each.Name, " (", Each.Text, ")"));
  return absl::StrJoin(Calls, "; ");
}

} // namespace jitscope
