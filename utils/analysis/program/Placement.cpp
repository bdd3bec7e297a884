//===- Placement.cpp - Where one thread's calls and regions go ------------===//

#include "analysis/program/Placement.h"
#include "analysis/tree/Scale.h"

namespace jitscope {

/// As many as the runtime gives a function. Each row copies the tree below it.
static constexpr size_t MaxSites = 64;

uint64_t Placement::Share::of(uint64_t Ns) const {
  return scale(Ns, ToWeight, WholeWeight) - scale(Ns, FromWeight, WholeWeight);
}

Placement::Placement(const Profile &P, const Thread &T, const Catalog &Subjects,
                     const std::vector<bool> &IsJitted, ProgramRows &Rows)
    : P(P), T(T), Subjects(Subjects), Rows(Rows) {
  std::vector<size_t> Depths;
  std::vector<std::pair<size_t, size_t>> RegionsByDepth;
  for (size_t I = 0; I < T.Nodes.size(); ++I) {
    const Node &N = T.Nodes[I];
    bool IsRegion = N.Parent && !IsJitted[I] &&
                    P.Functions[N.Function].Kind == Role::Region;
    RegionOf.push_back(IsRegion ? I : findRegion(N.Parent));
    Depths.push_back(N.Parent ? Depths[*N.Parent] + 1 : 0);
    if (IsRegion)
      RegionsByDepth.emplace_back(Depths[I], I);
    if (N.Extras->Site && N.Parent)
      if (auto &Same = Siblings[{*N.Parent, N.Function}];
          Same.size() < MaxSites)
        Same.push_back(I);
  }
  for (const StackSample &S : T.StackSamples)
    if (IsJitted[S.Node] && S.WeightNs)
      CallSamples[S.Node].push_back(&S);

  // A region may go under any sibling of its parent, so those come first.
  std::ranges::sort(RegionsByDepth);
  for (auto [Depth, I] : RegionsByDepth) {
    Share Placed = place(I, findLikeliestSite(I));
    Regions[I] = Placed;
  }
}

const std::vector<size_t> &Placement::getSiblings(size_t Index) const {
  static const std::vector<size_t> None;
  const Node &N = T.Nodes[Index];
  auto Found = Siblings.find({N.Parent.value_or(0), N.Function});
  // A traced call that lacks a site is no more like the others for that.
  bool IsTraced = hasTrait(P.Functions[N.Function].Kind, RoleInfo::Imported);
  return N.Extras->Site || IsTraced || Found == Siblings.end() ? None
                                                               : Found->second;
}

std::optional<size_t> Placement::findLikeliestSite(size_t Index) const {
  const std::vector<size_t> &Others = getSiblings(Index);
  if (Others.empty())
    return findSite(P, T, T.Nodes[Index]);
  return T
      .Nodes[std::ranges::max(Others, {},
                              [&](size_t I) { return T.Nodes[I].Calls; })]
      .Extras->Site;
}

ProgramRows::Place Placement::locate(std::optional<size_t> Index,
                                     std::optional<size_t> Frame) {
  std::optional<size_t> Region = findRegion(Index);
  if (!Region)
    return Rows.find(Frame);
  // A stack inside a region has most in common with the one that opened it.
  if (const std::vector<size_t> &Others = getSiblings(*Region);
      !Others.empty()) {
    Stack Inside = listFrames(P, Frame);
    Region = std::ranges::max(Others, {}, [&](size_t I) {
      return std::pair(
          countCommonFrames(P, Inside, listFrames(P, T.Nodes[I].Extras->Site)),
          T.Nodes[I].Calls);
    });
  }
  Share Opened = Regions[*Region];
  return Rows.findInRegion(Opened.Row, listFrames(P, Opened.Frame), Frame);
}

Placement::Share Placement::place(size_t Index, std::optional<size_t> Site) {
  const Node &N = T.Nodes[Index];
  return {Rows.findCallee(locate(N.Parent, Site),
                          Subjects.getSubjectOf(N.Function)),
          Site};
}

Placement::Division Placement::divide(size_t Index) {
  auto Sampled = CallSamples.find(Index);
  if (Sampled == CallSamples.end())
    return {.Shares = {place(Index, findLikeliestSite(Index))},
            .IsEstimated = !getSiblings(Index).empty(),
            .HasSeveralCallers = getSiblings(Index).size() > 1};

  std::vector<const StackSample *> &Samples = Sampled->second;
  std::ranges::stable_sort(Samples, std::greater(), &StackSample::WeightNs);
  Division Result{.IsEstimated = true};
  uint64_t WeightNs = 0;
  for (const StackSample *S : Samples) {
    if (Result.Shares.size() <= MaxSites) {
      bool HasRoom = Result.Shares.size() < MaxSites;
      Result.Shares.push_back(place(Index, HasRoom ? S->Frame : std::nullopt));
      Result.Shares.back().FromWeight = WeightNs;
    }
    Result.Shares.back().ToWeight = WeightNs += S->WeightNs;
    Result.Samples += S->Count;
  }
  for (Share &Each : Result.Shares) {
    Each.WholeWeight = WeightNs;
    Result.HasSeveralCallers |= Each.Row != Result.Shares.front().Row;
  }
  return Result;
}

} // namespace jitscope
