//===- LineTimes.cpp - Sampled time, by place -----------------------------===//

#include "analysis/lines/LineTimes.h"
#include "analysis/tree/Scale.h"

#include "absl/container/flat_hash_map.h"

#include <algorithm>
#include <ranges>

namespace jitscope {

std::vector<PlaceTime>
computePlaceTimes(const Profile &P, const std::vector<PlacedNode> &Forest) {
  absl::flat_hash_map<const Node *, std::vector<const LineSample *>> ByNode;
  for (const Thread &T : P.Threads)
    for (const LineSample &S : T.LineSamples)
      ByNode[&T.Nodes[S.Node]].push_back(&S);

  std::vector<PlaceTime> Times;
  for (size_t I = 0; I < Forest.size() && !ByNode.empty(); ++I) {
    auto Found = ByNode.find(Forest[I].Source);
    if (Found == ByNode.end() || !Forest[I].IsJitted || Forest[I].IsGilWait)
      continue;
    uint64_t SampledNs = 0;
    for (const LineSample *S : Found->second)
      SampledNs += S->WeightNs;
    for (const LineSample *S : Found->second)
      Times.push_back({S->Place, I, S->Count,
                       scale(S->WeightNs, Forest[I].SelfNs,
                             std::max(SampledNs, Forest[I].ThreadNs))});
  }
  return Times;
}

/// From the innermost outwards, up to the function that the node stands for.
static std::vector<size_t> findUnprobed(const Profile &P, size_t Sampled,
                                        const PlacedNode &N) {
  std::vector<size_t> Unprobed;
  for (std::optional<size_t> I = Sampled; I; I = P.Places[*I].InlinedAt) {
    const Function &F = P.Functions[P.Places[*I].Function];
    const Function *Own = N.IsFunction ? &P.Functions[N.Function] : nullptr;
    if (F.Skipped.empty() || (Own && Own->Name == F.Name &&
                              Own->File == F.File && Own->Line == F.Line))
      break;
    Unprobed.push_back(P.Places[*I].Function);
  }
  return Unprobed;
}

void addUnprobedFunctions(const Profile &P, const std::vector<PlaceTime> &Times,
                          std::vector<PlacedNode> &Forest) {
  static const Node NoFigures;
  absl::flat_hash_map<std::pair<size_t, size_t>, size_t> Children;
  for (const PlaceTime &Time : Times) {
    size_t At = Time.Node;
    std::vector<size_t> Unprobed = findUnprobed(P, Time.Place, Forest[At]);
    for (size_t Function : std::views::reverse(Unprobed)) {
      auto [Child, IsNew] = Children.try_emplace({At, Function}, Forest.size());
      if (IsNew)
        Forest.push_back({.Source = &NoFigures,
                          .Clock = Forest[At].Clock,
                          .Function = uint32_t(Function),
                          .Parent = At,
                          .Target = uint32_t(Forest.size()),
                          .IsFunction = true,
                          .IsJitted = true,
                          .IsSampled = true,
                          .IsUnprobed = true});
      At = Child->second;
    }

    Forest[At].MadeOf.add(P.Places[Time.Place].Does, Time.Ns);
    if (Unprobed.empty())
      continue;

    PlacedNode &From = Forest[Time.Node];
    PlacedNode &To = Forest[At];
    uint64_t ThreadNs = scale(From.ThreadNs, Time.Ns, From.SelfNs);
    From.SelfNs -= Time.Ns;
    From.ThreadNs -= ThreadNs;
    To.SelfNs += Time.Ns;
    To.ThreadNs += ThreadNs;
    To.Sampled += {Time.Samples, Time.Ns};
  }
}

} // namespace jitscope
