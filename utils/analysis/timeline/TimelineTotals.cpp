//===- TimelineTotals.cpp - How many calls are on the timeline ------------===//

#include "analysis/timeline/TimelineTotals.h"

namespace jitscope {

static bool countsAsCall(const Profile &P, const Thread &T, const Node &N) {
  if (!N.Parent)
    return false;
  Role Kind = P.Functions[N.Function].Kind;
  const Node &Caller = T.Nodes[*N.Parent];
  bool IsWrapped = Kind == Role::Body && Caller.Parent &&
                   P.Functions[Caller.Function].Kind == Role::Entry;
  return !IsWrapped && !hasTrait(Kind, RoleInfo::PartOfCaller);
}

TimelineTotals computeTimelineTotals(const Profile &P) {
  TimelineTotals Totals;
  for (const Thread &T : P.Threads) {
    Totals.Dropped += T.DroppedOutermost + T.DroppedInner;
    for (const Span &S : T.Spans)
      Totals.Kept += countsAsCall(P, T, T.Nodes[S.Node]);
    for (const Node &N : T.Nodes)
      if (countsAsCall(P, T, N))
        Totals.Untimed += N.Calls - std::min(N.Calls, N.TimedCalls);
  }
  return Totals;
}

} // namespace jitscope
