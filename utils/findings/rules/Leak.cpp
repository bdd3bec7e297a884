//===- Leak.cpp - Memory that grows with the calls ------------------------===//

#include "findings/Rules.h"
#include "text/Units.h"

#include "absl/strings/str_format.h"

namespace jitscope {

/// A table that is built once stays allocated too, and is no leak.
static bool growsWithCalls(const FunctionTotal &Total) {
  constexpr uint64_t MinCalls = 10;
  uint64_t Calls = std::max(Total.Calls, Total.Costs->EntryCalls);
  return Total.Costs->LiveCalls >= std::max(MinCalls, Calls / 2);
}

Findings findLeak(Analysis &A) {
  constexpr uint64_t Megabyte = 1'000'000;
  Findings Found;
  for (const FunctionTotal &Total : A.getTotals(Grouping::ByFunction)) {
    if (!Total.Measured.allTook(Measure::LiveMemory) ||
        Total.Costs->LiveBytes < Megabyte || !growsWithCalls(Total))
      continue;
    const Subject &S = A.getSubject(Grouping::ByFunction, Total.Subject);
    Found.push_back(
        {.Name = S.Name,
         .Problem = absl::StrFormat(
             "%s left %.1f MB allocated, from %s", shortenName(S.Name),
             double(Total.Costs->LiveBytes) / Megabyte,
             formatCount(Total.Costs->LiveCalls, "call")),
         .Advice = "Unless the program needs all of it, empty the list or "
                   "dictionary that keeps it. Numba can also lose the "
                   "arrays of a call that raises an exception."});
  }
  return Found;
}

} // namespace jitscope
