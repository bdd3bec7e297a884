//===- PythonSlices.cpp - Python's calls, as samples suggest them ---------===//

#include "analysis/timeline/PythonSlices.h"
#include "analysis/program/Stacks.h"

namespace jitscope {

namespace {
/// The thread was at that frame all through, and may have been for ReachNs
/// on either side.
struct Stay {
  uint64_t StartNs;
  uint64_t EndNs;
  uint64_t ReachNs;
  size_t Frame;
};
} // namespace

static std::vector<Stay> listStays(const Profile &P, const Thread &T) {
  std::vector<Stay> Stays;
  Stays.reserve(T.Sightings.size());
  for (const Sighting &Seen : T.Sightings)
    Stays.push_back({Seen.Ns, Seen.Ns, Seen.WeightNs, Seen.Frame});
  for (const Compilation &C : T.Compilations)
    if (C.Site && C.EndNs > C.StartNs)
      Stays.push_back({C.StartNs, C.EndNs, 0, *C.Site});
  // Python goes on inside a region, and beside what XLA runs.
  for (const Span &S : T.Spans)
    if (const Node &N = T.Nodes[S.Node];
        N.Extras->Site && N.Parent &&
        P.Functions[N.Function].Kind != Role::Region &&
        !hasTrait(P.Functions[N.Function].Kind, RoleInfo::Imported))
      Stays.push_back({S.StartNs, S.EndNs, 0, *N.Extras->Site});
  std::ranges::stable_sort(Stays, {}, &Stay::StartNs);
  return Stays;
}

static Stack listShownFrames(const Profile &P, size_t Innermost,
                             Libraries Inner) {
  Stack Frames = listFrames(P, Innermost);
  auto IsUsers = [&](size_t I) {
    return P.Functions[P.Frames[I].Function].Kind == Role::Python;
  };
  if (Inner == Libraries::Folded)
    std::erase_if(Frames, [&](size_t I) {
      std::optional<size_t> Caller = P.Frames[I].Parent;
      return Caller && !IsUsers(I) && !IsUsers(*Caller);
    });
  return Frames;
}

std::vector<PythonSlice> findPythonSlices(const Profile &P, const Thread &T,
                                          Libraries Inner) {
  // Two calls with no sample between them are this close, at the most.
  constexpr uint64_t LongestPeriodNs = 15'000'000;
  std::vector<PythonSlice> Slices;
  Stack Frames;
  /// Indices in Slices, for each of those.
  std::vector<size_t> Open;
  Stay Last{};
  auto CloseFrom = [&](size_t Depth, uint64_t Ns) {
    for (; Open.size() > Depth; Open.pop_back())
      Slices[Open.back()].EndNs = Ns;
  };

  for (Stay Next : listStays(P, T)) {
    // It is inside the one before, as a compilation is inside its dispatch.
    if (Next.StartNs < Last.EndNs)
      continue;
    uint64_t BetweenNs = Next.StartNs - Last.EndNs;
    uint64_t ChangeNs =
        Next.StartNs -
        std::min(Next.ReachNs, Last.ReachNs ? BetweenNs / 2 : BetweenNs);
    if (BetweenNs > LongestPeriodNs &&
        BetweenNs - LongestPeriodNs > Next.ReachNs)
      CloseFrom(0, Last.EndNs);
    Stack NextFrames = listShownFrames(P, Next.Frame, Inner);
    CloseFrom(countCommonFrames(P, Frames, NextFrames), ChangeNs);
    while (Open.size() < NextFrames.size()) {
      Slices.push_back(
          {ChangeNs, ChangeNs, P.Frames[NextFrames[Open.size()]].Function});
      Open.push_back(Slices.size() - 1);
    }
    Frames = std::move(NextFrames);
    Last = Next;
  }
  CloseFrom(0, Last.EndNs);
  return Slices;
}

} // namespace jitscope
