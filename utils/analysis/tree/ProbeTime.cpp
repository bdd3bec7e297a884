//===- ProbeTime.cpp - What one node's or block's probes cost -------------===//

#include "analysis/tree/ProbeTime.h"
#include "analysis/tree/Scale.h"

#include <algorithm>

namespace jitscope {

uint64_t multiplyToNs(uint64_t Count, uint64_t Ps) {
  return scale(Count, Ps, 1000);
}

uint64_t estimateOverheadNs(const Profile &P, const Thread &T, const Node &N,
                            uint64_t TargetSelfNs) {
  if (!N.Parent || hasTrait(P.Functions[N.Function].Kind, RoleInfo::Imported))
    return 0;
  const ProbeCosts &Costs = P.Processes[T.Process].Costs;
  // Only Numba goes on to inline functions that have probes.
  uint64_t CountedPs =
      P.Processes[T.Process].IsPython ? Costs.CountedPs : Costs.CalledPs;
  if (P.Functions[N.Function].Kind == Role::Entry)
    CountedPs = Costs.UnloweredPs;
  else if (N.Target == N.Parent && Costs.SelfRecursivePs)
    CountedPs = Costs.SelfRecursivePs;
  // Recursive probes wait for each other, unless the function's work hides it.
  else if (&T.Nodes[N.Target] != &N &&
           TargetSelfNs < multiplyToNs(N.Calls, 2 * Costs.RecursivePs))
    CountedPs = Costs.RecursivePs;
  uint64_t Others = N.TimedCalls + N.Extras->TalliedCalls;
  return multiplyToNs(N.TimedCalls, Costs.TimedPs) +
         multiplyToNs(N.Extras->TalliedCalls, Costs.BlockPs) +
         multiplyToNs(N.Calls - std::min(N.Calls, Others), CountedPs);
}

uint64_t estimateOverheadNs(const Profile &P, const Block &B) {
  return multiplyToNs(B.Count, P.Processes[B.Process].Costs.BlockPs);
}

} // namespace jitscope
