//===- FrequentCalls.cpp - Python makes many tiny calls -------------------===//

#include "findings/Rules.h"
#include "findings/causes/Boxing.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

namespace {
struct TinyCalls {
  uint64_t Count = 0;
  uint64_t WorkNs = 0;
  uint64_t DispatchNs = 0;
};
} // namespace

static bool isCalledTooOften(Analysis &A, const FunctionTotal &Total) {
  return Total.Costs->EntryCalls >= 50'000 &&
         Total.TotalNs >= A.getWallTime().getJittedNs() / 100 &&
         Total.TotalNs < Total.Calls * Microsecond && !isMostlyBoxing(A, Total);
}

static std::string advise(const TinyCalls &Calls) {
  return absl::StrCat(Calls.DispatchNs
                          ? "Dispatch took another " +
                                formatDuration(Calls.DispatchNs)
                          : "Each call costs more besides: see --dispatch",
                      ". Try jitting the loop around it.");
}

Findings findFrequentCalls(Analysis &A) {
  // One remedy serves all of a function's signatures.
  std::map<std::pair<std::string, std::string>, TinyCalls> ByFunction;
  for (const FunctionTotal &Total : A.getTotals(Grouping::BySignature)) {
    const Subject &S = A.getSubject(Grouping::BySignature, Total.Subject);
    if (!S.IsFromPython || S.IsGenerated || !isCalledTooOften(A, Total))
      continue;
    TinyCalls &Sum = ByFunction[{S.Name, S.File}];
    Sum.Count += Total.Costs->EntryCalls;
    Sum.WorkNs += Total.TotalNs;
    Sum.DispatchNs += Total.Costs->DispatchNs;
  }

  Findings Found;
  for (const auto &[Key, Calls] : ByFunction)
    Found.push_back(
        {.Name = Key.first,
         .CostNs = Calls.WorkNs + Calls.DispatchNs,
         .Problem = absl::StrCat("Python called ", shortenName(Key.first), " ",
                                 formatCount(Calls.Count), " times, for ~",
                                 formatDuration(Calls.WorkNs), " of work"),
         .Advice = advise(Calls),
         .IsForCaller = true});
  return Found;
}

} // namespace jitscope
