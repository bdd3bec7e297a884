//===- Overhead.cpp - What profiling cost ---------------------------------===//

#include "analysis/tree/Overhead.h"
#include "analysis/tree/CompileTimes.h"
#include "analysis/tree/ProbeTime.h"

#include <algorithm>

namespace jitscope {

static uint64_t getInstrumentingNs(const Compilation &C) {
  if (C.Part.has(Code::AgainForProbes))
    return getSelfNs(C);
  auto Phase =
      std::ranges::find(C.PhaseNs, "instrument", &Phases::value_type::first);
  return Phase == C.PhaseNs.end() ? 0 : Phase->second;
}

/// A process in which nothing ran needs no costs.
static bool areCostsKnown(const Profile &P) {
  auto HasCosts = [](const Process &Each) { return Each.Costs.TimedPs > 0; };
  return std::ranges::any_of(P.Processes, HasCosts) &&
         std::ranges::all_of(P.Threads, [&](const Thread &T) {
           return T.Nodes.empty() || HasCosts(P.Processes[T.Process]);
         });
}

std::optional<Overhead>
estimateOverhead(const Profile &P, const std::vector<PlacedNode> &Forest) {
  if (!areCostsKnown(P))
    return std::nullopt;
  Overhead Result;
  for (const PlacedNode &N : Forest) {
    Result.ProbeNs += N.OverheadNs;
    Result.JittedThreadNs += N.IsJitted ? N.ThreadNs : 0;
  }
  for (const Block &B : P.Blocks)
    Result.ProbeNs += estimateOverheadNs(P, B);
  for (const Source &S : P.Sources) {
    uint64_t CounterPs = P.Processes[S.Process].Costs.BlockPs;
    for (auto [Line, Count] : S.Counts)
      Result.ProbeNs += multiplyToNs(Count, CounterPs);
    for (auto [Ends, Count] : S.Branches)
      Result.ProbeNs += multiplyToNs(Count, CounterPs);
  }
  for (const Process &Each : P.Processes) {
    Result.ProbeNs += Each.AddingNodesNs;
    Result.TracingNs += Each.TracingNs;
  }
  for (const Thread &T : P.Threads)
    for (const Compilation &C : T.Compilations)
      Result.CompileNs += getInstrumentingNs(C);
  return Result;
}

} // namespace jitscope
