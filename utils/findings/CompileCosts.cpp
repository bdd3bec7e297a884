//===- CompileCosts.cpp - What compiling each function cost ---------------===//

#include "findings/CompileCosts.h"
#include "analysis/tree/CompileTimes.h"

namespace jitscope {

std::vector<CompileCost> computeCompileCosts(Analysis &A) {
  const Catalog &Functions = A.getCatalog(Grouping::ByFunction);
  std::vector<CompileCost> Costs;
  std::map<size_t, size_t> BySubject;
  for (const FunctionTotal &Total : A.getTotals(Grouping::ByFunction))
    if (const Subject &S = Functions.getSubjects()[Total.Subject];
        S.IsFromPython) {
      BySubject[Total.Subject] = Costs.size();
      Costs.push_back({&S, &Total});
    }

  for (const CompileTime &Time : computeCompileTimes(A.getProfile())) {
    const Compilation &C = *Time.Event;
    auto Listed = BySubject.find(Functions.getSubjectOf(Time.Function));
    if (Listed == BySubject.end() || !Time.Part.empty() || !C.Error.empty() ||
        C.Cache == "hit")
      continue;
    CompileCost &Cost = Costs[Listed->second];
    Cost.Ns += Time.SelfNs;
    Cost.Signatures.insert(A.getProfile().Functions[Time.Function].Signature);
    // A caller that comes from the cache brings its callees along.
    if (C.Cache == "off" && !Time.Parent)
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

} // namespace jitscope
