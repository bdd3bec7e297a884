//===- Calls.cpp - The calls on a thread's timeline -----------------------===//

#include "analysis/timeline/Calls.h"
#include "analysis/program/Stacks.h"

namespace jitscope {

static bool isCall(const Profile &P, const Node &N) {
  return N.Parent &&
         !hasTrait(P.Functions[N.Function].Kind, RoleInfo::InHost) &&
         !hasTrait(P.Functions[N.Function].Kind, RoleInfo::PartOfCaller);
}

static bool wraps(const Function &Outer, const Function &Inner) {
  return Outer.Kind == Role::Entry && Inner.Kind == Role::Body &&
         Outer.Name == Inner.Name && Outer.Signature == Inner.Signature;
}

std::vector<Call> findCalls(const Profile &P, const Thread &T) {
  std::vector<bool> IsJitted = findJittedNodes(P, T);
  std::vector<Call> Calls;
  /// By span: the call that its callees belong to.
  std::vector<std::optional<size_t>> Holder;
  Holder.reserve(T.Spans.size());
  for (const Span &S : T.Spans) {
    const Node &N = T.Nodes[S.Node];
    std::optional<size_t> Caller = S.Parent ? Holder[*S.Parent] : std::nullopt;
    std::optional<size_t> &Own = Holder.emplace_back();
    if (!N.Parent)
      continue;
    if (!isCall(P, N)) {
      Own = Caller;
      continue;
    }

    Interval When{S.StartNs, S.EndNs};
    if (Caller && T.Spans[S.Parent.value_or(0)].Node == N.Parent &&
        wraps(P.Functions[Calls[*Caller].Function], P.Functions[N.Function]) &&
        T.Nodes[*N.Parent].Function == Calls[*Caller].Function) {
      Calls[*Caller].Body = When;
      Own = Caller;
    } else if (Caller || !IsJitted[*N.Parent]) {
      if (P.Functions[N.Function].Kind != Role::Loop)
        Own = Calls.size();
      Calls.push_back(
          {N.Function, When, When, IsJitted[*N.Parent] ? Caller : std::nullopt,
           S.FollowsUnseen, S.IsGuessed, S.IsQueued, findSite(P, T, N)});
    }
  }
  return Calls;
}

} // namespace jitscope
