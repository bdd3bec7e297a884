//===- CompileCosts.cpp - What compiling each function cost ---------------===//

#include "findings/causes/CompileCosts.h"
#include "analysis/tree/CompileTimes.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

static bool isNeverCalled(const FunctionTotal &Total) {
  return Total.Calls == 0 && Total.CallsAreComplete && Total.TotalNs == 0;
}

static CompileShare *findShare(CompileCost &Cost, const CompileTime &Time,
                               CompileShare *OfCaller) {
  const Compilation &C = *Time.Event;
  auto Join = [&](CompileShare &Share) {
    ++Share.Count;
    Share.Latest = &C;
    return &Share;
  };
  // A run without jitscope would not have compiled it.
  if (C.CacheReason.has(Code::CachedOnlyPlain))
    return nullptr;
  if (isNeverCalled(*Cost.Total) && C.Cause.has(Code::Declared))
    return Join(Cost.NeverCalled);
  if (C.Cause.has(Code::DefinedAt) || C.Cause.has(Code::DefinedAgain))
    return Join(Cost.DefinedAgain);
  if (C.Cache == "miss" && (C.CacheReason.has(Code::ArgumentNotCacheable) ||
                            C.CacheReason.has(Code::CaptureNotCacheable)))
    return Join(Cost.AlwaysMissed);
  if (!isNeverCalled(*Cost.Total))
    return nullptr;
  // Such as the loop of a ufunc, or a callee that nothing else needs.
  return Cost.NeverCalled.Count ? &Cost.NeverCalled : OfCaller;
}

Finding CompileCost::report(const CompileShare &Share, std::string_view Problem,
                            std::string Advice, std::string OfSeveral) const {
  return {.Name = Compiled->Name,
          .CostNs = Share.Ns,
          .Problem = absl::StrCat(shortenName(Compiled->Name), " ",
                                  std::string(Problem), ": ",
                                  formatDuration(Share.Ns)),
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
        S.IsFromPython && !S.IsGenerated) {
      BySubject[Total.Subject] = Costs.size();
      Costs.push_back({&S, &Total});
    }

  std::vector<CompileTime> Times = computeCompileTimes(A.getProfile());
  // The share that each compilation is in, for those inside it to join.
  std::vector<CompileShare *> Shares(Times.size());
  for (size_t I = 0; I < Times.size(); ++I) {
    const CompileTime &Time = Times[I];
    const Compilation &C = *Time.Event;
    auto Listed = BySubject.find(Functions.getSubjectOf(Time.Function));
    if (Listed == BySubject.end() || !C.Error.empty() || C.Cache == "hit")
      continue;
    CompileCost &Cost = Costs[Listed->second];
    Shares[I] =
        findShare(Cost, Time, Time.Parent ? Shares[*Time.Parent] : nullptr);
    if (Shares[I])
      Shares[I]->Ns += Time.SelfNs;
    if (!Time.Part.empty())
      continue;
    ++Cost.Count;
    Cost.Ns += Time.SelfNs;
    Cost.Signatures.insert(A.getProfile().Functions[Time.Function].Signature);
    // A caller that comes from the cache brings its callees along.
    if (C.Cache == "off" && !Time.Parent && !Shares[I] &&
        C.CacheReason.getPhrases().size() <= 1)
      Cost.UncachedNs += Time.TotalNs;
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
