//===- CompileCosts.cpp - What compiling each function cost ---------------===//

#include "findings/causes/CompileCosts.h"
#include "analysis/tree/CompileTimes.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

/// Returns the subjects that did not run, and that nothing which ran refers to.
/// The others would be compiled even without declared signatures.
static std::set<size_t> findUnneeded(Analysis &A,
                                     const std::vector<CompileTime> &Times) {
  const Catalog &Functions = A.getCatalog(Grouping::ByFunction);
  std::map<size_t, std::vector<size_t>> Callees;
  for (const CompileTime &Time : Times) {
    size_t Own = Functions.getSubjectOf(Time.Function);
    for (const Use &Used : Time.Event->Uses)
      if (!Used.Helper)
        Callees[Own].push_back(Functions.getSubjectOf(Used.Function));
    if (std::optional<size_t> Parent = Time.Parent)
      Callees[Functions.getSubjectOf(Times[*Parent].Function)].push_back(Own);
  }

  std::set<size_t> Unneeded;
  std::vector<size_t> Pending;
  for (const FunctionTotal &Total : A.getTotals(Grouping::ByFunction))
    if (Total.Calls || Total.TotalNs ||
        Functions.getSubjects()[Total.Subject].HasUnseenCalls)
      Pending.push_back(Total.Subject);
    else
      Unneeded.insert(Total.Subject);
  while (!Pending.empty()) {
    size_t Needed = Pending.back();
    Pending.pop_back();
    for (size_t Callee : Callees[Needed])
      if (Unneeded.erase(Callee))
        Pending.push_back(Callee);
  }
  return Unneeded;
}

/// By subject: the time of helpers that were compiled for it, and that a needed
/// function would otherwise have compiled.
static std::map<size_t, uint64_t>
sumSharedNs(Analysis &A, const std::vector<CompileTime> &Times,
            const std::set<size_t> &Unneeded) {
  const Catalog &Functions = A.getCatalog(Grouping::ByFunction);
  std::map<size_t, uint64_t> SharedNs;
  std::set<std::pair<size_t, uint64_t>> Counted;
  for (const CompileTime &Time : Times)
    for (const Use &Used : Time.Event->Uses)
      if (!Unneeded.contains(Functions.getSubjectOf(Time.Function)) &&
          Counted.emplace(Used.Function, Used.Helper).second)
        SharedNs[Functions.getSubjectOf(Used.Function)] += Used.Ns;
  return SharedNs;
}

/// JAX traces and lowers a function before it looks in its cache.
static uint64_t getXlaNs(const Compilation &C) {
  auto Found =
      std::ranges::find(C.PhaseNs, "compile", &Phases::value_type::first);
  return Found == C.PhaseNs.end() ? 0 : Found->second;
}

static CompileShare *findShare(CompileCost &Cost, const CompileTime &Time,
                               bool IsUnneeded, CompileShare *OfCaller) {
  const Compilation &C = *Time.Event;
  auto Join = [&](CompileShare &Share) {
    ++Share.Count;
    Share.Latest = &C;
    return &Share;
  };
  // A run without jitscope would not have compiled it.
  if (C.CacheReason.has(Code::CachedOnlyPlain))
    return nullptr;
  if (IsUnneeded && C.Cause.has(Code::Declared))
    return Join(Cost.NeverCalled);
  if (C.Cause.has(Code::DefinedAt) || C.Cause.has(Code::DefinedAgain))
    return Join(Cost.DefinedAgain);
  if (C.Cache == "miss" && (C.CacheReason.has(Code::ArgumentNotCacheable) ||
                            C.CacheReason.has(Code::CaptureNotCacheable)))
    return Join(Cost.AlwaysMissed);
  if (!IsUnneeded)
    return nullptr;
  // Such as the loop of a ufunc, or a callee that nothing else needs.
  return Cost.NeverCalled.Count ? &Cost.NeverCalled : OfCaller;
}

Finding CompileCost::report(const CompileShare &Share, std::string_view Problem,
                            std::string Advice, std::string OfSeveral) const {
  return {.Name = Compiled->Name,
          .CostNs = Share.Ns,
          .Problem = absl::StrCat(
              shortenName(Compiled->Name), " ", std::string(Problem), ": ",
              formatDuration(Share.Ns),
              Share.Processes.size() > 1
                  ? absl::StrCat(" in ", Share.Processes.size(), " processes")
                  : ""),
          .Advice = std::move(Advice),
          .File = Compiled->File,
          .Line = Compiled->Line,
          .OfSeveral = std::move(OfSeveral)};
}

std::vector<CompileCost> computeCompileCosts(Analysis &A) {
  const Catalog &Functions = A.getCatalog(Grouping::ByFunction);
  std::vector<CompileCost> Costs;
  std::map<size_t, size_t> BySubject;
  for (const FunctionTotal &Total : A.getTotals(Grouping::ByFunction))
    if (const Subject &S = Functions.getSubjects()[Total.Subject];
        S.IsFromPython && !S.IsGenerated && S.Kind != Role::Module) {
      BySubject[Total.Subject] = Costs.size();
      Costs.push_back({&S, &Total});
    }

  std::vector<CompileTime> Times = computeCompileTimes(A.getProfile());
  std::set<size_t> Unneeded = findUnneeded(A, Times);
  std::map<size_t, uint64_t> SharedNs = sumSharedNs(A, Times, Unneeded);
  // The share that each compilation is in, for those inside it to join.
  std::vector<CompileShare *> Shares(Times.size());
  for (size_t I = 0; I < Times.size(); ++I) {
    const CompileTime &Time = Times[I];
    const Compilation &C = *Time.Event;
    auto Listed = BySubject.find(Functions.getSubjectOf(Time.Function));
    if (Listed == BySubject.end() || !C.Error.empty() || C.Cache == "hit")
      continue;
    CompileCost &Cost = Costs[Listed->second];
    Shares[I] = findShare(Cost, Time, Unneeded.contains(Listed->first),
                          Time.Parent ? Shares[*Time.Parent] : nullptr);
    if (Shares[I]) {
      uint64_t KeptNs = Unneeded.contains(Listed->first)
                            ? std::min(Time.SelfNs, SharedNs[Listed->first])
                            : 0;
      SharedNs[Listed->first] -= KeptNs;
      Shares[I]->Ns += Time.SelfNs - KeptNs;
      Shares[I]->Processes.insert(
          A.getProfile().Functions[Time.Function].Process);
    }
    if (!Time.Part.empty())
      continue;
    ++Cost.Count;
    Cost.Ns += Time.SelfNs;
    // JAX compiles every loop outside jit under one name.
    if (Cost.Signatures.empty() || !Cost.isOfJax() ||
        !C.Cause.has(Code::FirstCall))
      Cost.Signatures.insert(A.getProfile().Functions[Time.Function].Signature);
    // A caller that comes from the cache brings its callees along.
    if (C.Cache == "off" && !Time.Parent && !Shares[I] &&
        C.CacheReason.getPhrases().size() <= 1)
      Cost.UncachedNs += Cost.isOfJax() ? getXlaNs(C) : Time.TotalNs;
    if (C.Cache == "uncacheable") {
      Cost.UncacheableNs += Time.SelfNs;
      // The cache's reason comes before the reason for compiling.
      if (!C.Reason.empty())
        Cost.WhyUncacheable =
            Message({C.Reason.getPhrases().front()}).putInWords();
    }
  }
  return Costs;
}

std::vector<CompileCost> selectCosts(Analysis &A,
                                     CompileShare CompileCost::*Share) {
  std::vector<CompileCost> Costs = computeCompileCosts(A);
  std::erase_if(Costs, [&](const CompileCost &Each) {
    return (Each.*Share).Ns < 10 * Millisecond;
  });
  uint64_t SumNs = 0;
  for (const CompileCost &Each : Costs)
    SumNs += (Each.*Share).Ns;
  if (SumNs < A.getWallTime().WallNs / 100)
    Costs.clear();
  return Costs;
}

} // namespace jitscope
