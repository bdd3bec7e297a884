//===- CallGraph.cpp - Who calls whom, whatever the path ------------------===//

#include "analysis/tree/CallGraph.h"
#include "analysis/tree/FunctionTotals.h"

namespace jitscope {

std::vector<Edge> computeEdges(const std::vector<Branch> &Tree,
                               size_t SubjectCount) {
  std::map<std::pair<std::optional<size_t>, size_t>, Edge> ByEnds;
  auto Find = [&](std::optional<size_t> Caller, size_t Callee) -> Edge & {
    return ByEnds.try_emplace({Caller, Callee}, Edge{Caller, Callee})
        .first->second;
  };
  std::vector<bool> Outermost = findOutermost(Tree, SubjectCount);
  for (size_t I = 0; I < Tree.size(); ++I) {
    const Branch &B = Tree[I];
    uint64_t Calls = B.Calls;
    for (auto [Caller, Folded] : *B.RecursiveCalls) {
      Find(Caller, B.Subject).Calls += Folded;
      Calls -= Folded;
    }
    Edge &E =
        Find(B.Parent ? std::optional(Tree[*B.Parent].Subject) : std::nullopt,
             B.Subject);
    E.Calls += Calls;
    E.CallsAreComplete &= B.CallsAreComplete;
    E.SelfNs += B.SelfNs;
    if (Outermost[I]) {
      E.FirstCalls += Calls;
      E.TotalNs += B.TotalNs;
      E.IsEstimated |= B.OfTotal->isEstimate();
    }
  }
  std::vector<Edge> Edges;
  Edges.reserve(ByEnds.size());
  for (const auto &[Ends, E] : ByEnds)
    Edges.push_back(E);
  return Edges;
}

} // namespace jitscope
