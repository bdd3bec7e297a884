//===- Findings.cpp - Costs that a user can remove
//-------------------------===//

#include "findings/Findings.h"
#include "analysis/tree/CompileTimes.h"
#include "analysis/tree/ParallelTotals.h"
#include "analysis/tree/Scale.h"

#include <algorithm>
#include <set>

namespace jitscope {

static constexpr uint64_t Microsecond = 1000;
static constexpr uint64_t Millisecond = 1000 * Microsecond;

namespace {
struct CompileCost {
  uint64_t Ns = 0;
  /// For outermost compilations: what cache=True would save.
  uint64_t UncachedNs = 0;
  uint64_t UncacheableNs = 0;
  std::string Reason;
  std::set<std::string> Signatures;
};
} // namespace

static std::map<size_t, CompileCost> sumCompilations(const Profile &P,
                                                     const Catalog &Functions) {
  std::map<size_t, CompileCost> Costs;
  for (const CompileTime &Time : computeCompileTimes(P)) {
    const Compilation &C = *Time.Event;
    if (!Time.Part.empty() || !C.Error.empty() || C.Cache == "hit")
      continue;
    CompileCost &Cost = Costs[Functions.getSubjectOf(Time.Function)];
    Cost.Ns += Time.SelfNs;
    Cost.Signatures.insert(P.Functions[Time.Function].Signature);
    if (C.Cache == "off" && !Time.Parent)
      Cost.UncachedNs += Time.TotalNs;
    if (C.Cache == "uncacheable") {
      Cost.UncacheableNs += Time.SelfNs;
      Cost.Reason = C.Reason.substr(0, C.Reason.find(';'));
    }
  }
  return Costs;
}

static void findCompileCosts(Analysis &A, std::vector<Finding> &Found) {
  uint64_t WallNs = A.getWallTime().WallNs;
  const Catalog &Functions = A.getCatalog(Grouping::ByFunction);
  std::map<size_t, CompileCost> Costs =
      sumCompilations(A.getProfile(), Functions);
  auto Matters = [&](uint64_t Ns) { return Ns >= WallNs / 20; };

  Finding Slow{Finding::CompileTime};
  uint64_t WorstNs = 0;
  for (const FunctionTotal &Total : A.getTotals(Grouping::ByFunction)) {
    if (!Functions.getSubjects()[Total.Subject].IsFromPython)
      continue;
    const CompileCost &Cost = Costs[Total.Subject];
    const std::string &Name = Functions.getSubjects()[Total.Subject].Name;
    bool IsJax = isXlaRole(Functions.getSubjects()[Total.Subject].Kind);
    if (Cost.Signatures.size() >= 4 && Matters(Cost.Ns))
      Found.push_back({Finding::ManySignatures, Name, Cost.Ns, Total.TotalNs,
                       Cost.Signatures.size(), "", IsJax});
    if (Cost.UncacheableNs && Matters(Cost.UncacheableNs))
      Found.push_back({Finding::Uncacheable, Name, Cost.UncacheableNs,
                       Total.TotalNs, 1, Cost.Reason});
    // If some calls passed no probe, nobody knows how long the function ran.
    if (!Total.CallsAreComplete || Cost.UncachedNs <= Total.TotalNs)
      continue;
    Slow.CostNs += Cost.UncachedNs;
    Slow.ReferenceNs += Total.TotalNs;
    ++Slow.Count;
    if (Cost.UncachedNs > WorstNs) {
      WorstNs = Cost.UncachedNs;
      Slow.Name = Name;
      Slow.IsJax = IsJax;
    }
  }
  if (Slow.CostNs >= std::max(WallNs / 10, 100 * Millisecond))
    Found.push_back(Slow);
}

static void findRunCosts(Analysis &A, uint64_t JittedNs,
                         std::vector<Finding> &Found) {
  // One remedy serves all of a function's signatures.
  std::map<std::pair<std::string, std::string>, Finding> Frequent;
  for (const FunctionTotal &Total : A.getTotals(Grouping::BySignature)) {
    const Subject &S = A.getSubject(Grouping::BySignature, Total.Subject);
    if (!S.IsFromPython)
      continue;
    const OutsideCosts &Costs = Total.Costs;
    if (Costs.BoxingNs >=
        std::max({Total.TotalNs / 2, JittedNs / 10,
                  Costs.EntryCalls * 2 * Microsecond, Millisecond / 4}))
      Found.push_back({Finding::Boxing, S.Name, Costs.BoxingNs, Total.TotalNs,
                       Costs.EntryCalls, S.Signature});
    else if (Costs.EntryCalls >= 50'000 && Total.TotalNs >= JittedNs / 100 &&
             Total.TotalNs < Total.Calls * Microsecond) {
      Finding &Sum = Frequent
                         .try_emplace({S.Name, S.File},
                                      Finding{Finding::FrequentCalls, S.Name})
                         .first->second;
      Sum.CostNs += Total.TotalNs + Costs.DispatchNs;
      Sum.ReferenceNs += Total.TotalNs;
      Sum.Count += Costs.EntryCalls;
    }
  }
  for (const auto &[Function, Sum] : Frequent)
    Found.push_back(Sum);
  for (const ParallelTotal &Loop : computeParallelTotals(A.getProfile()))
    if (A.getProfile().Processes[Loop.Where->Process].IsNumba &&
        Loop.ImbalanceNs >=
            std::max({Loop.WallNs / 5, JittedNs / 20, 10 * Millisecond}))
      Found.push_back({Finding::Imbalance, Loop.Where->Name, Loop.ImbalanceNs,
                       Loop.WallNs, Loop.Where->Line});
}

static void findProbeCosts(Analysis &A, uint64_t JittedNs,
                           std::vector<Finding> &Found) {
  for (const FunctionTotal &Total : A.getTotals(Grouping::ByFunction)) {
    // Probes cost thread time, which is more than the time shown under prange.
    uint64_t CostNs =
        Total.ThreadNs > Total.TotalNs
            ? scale(Total.OverheadNs, Total.TotalNs, Total.ThreadNs)
            : Total.OverheadNs;
    const Subject &S = A.getSubject(Grouping::ByFunction, Total.Subject);
    if (Total.Measured.allTook(Measure::ProbeCosts) &&
        CostNs >
            std::max({Total.SelfNs / 10, JittedNs / 1000, Millisecond / 10}))
      Found.push_back({.What = Finding::ProbeCost,
                       .Name = S.Name,
                       .CostNs = CostNs,
                       .ReferenceNs = Total.SelfNs,
                       .Count = Total.Calls,
                       .IsFromPython = S.IsFromPython});
  }
}

std::vector<Finding> findCosts(Analysis &A) {
  std::vector<Finding> Found;
  uint64_t JittedNs = A.getWallTime().getJittedNs();
  findProbeCosts(A, JittedNs, Found);
  // The other remedies are for Python.
  if (A.getProfile().anyProcess(&Process::IsNumba)) {
    findCompileCosts(A, Found);
    findRunCosts(A, JittedNs, Found);
  }
  std::ranges::stable_sort(Found, std::greater(), &Finding::CostNs);
  return Found;
}

} // namespace jitscope
