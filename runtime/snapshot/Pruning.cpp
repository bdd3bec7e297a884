//===- Pruning.cpp - Leaving out what other recordings have seen ----------===//

#include "runtime/snapshot/Pruning.h"

#include <algorithm>
#include <set>
#include <utility>

namespace jitscope::runtime {

/// Copies the items that are used, and returns their new indices by the old.
template <typename T>
static std::vector<uint32_t> copyUsed(const std::vector<T> &All,
                                      const std::vector<bool> &IsUsed,
                                      std::vector<T> &Kept) {
  std::vector<uint32_t> NewIndex(All.size());
  for (size_t I = 0; I < All.size(); ++I)
    if (IsUsed[I]) {
      NewIndex[I] = Kept.size();
      Kept.push_back(All[I]);
    }
  return NewIndex;
}

static void keepSampledPlaces(ProcessSnapshot &Snapshot) {
  std::vector<Place> All = std::exchange(Snapshot.Places, {});
  std::vector<bool> IsUsed(All.size());
  for (const ThreadSnapshot &T : Snapshot.Threads)
    for (const auto &[Where, Total] : T.LineSamples)
      for (std::optional<uint32_t> I = Where.second; I; I = All[*I].InlinedAt)
        IsUsed[*I] = true;

  std::vector<uint32_t> NewIndex = copyUsed(All, IsUsed, Snapshot.Places);
  for (Place &P : Snapshot.Places)
    if (P.InlinedAt)
      P.InlinedAt = NewIndex[*P.InlinedAt];
  for (ThreadSnapshot &T : Snapshot.Threads)
    for (const auto &[Where, Total] : std::exchange(T.LineSamples, {}))
      T.LineSamples[{Where.first, NewIndex[Where.second]}] = Total;
}

template <typename VisitT>
static void forEachFrameIndex(ProcessSnapshot &Snapshot, VisitT Visit) {
  auto VisitIfAny = [&](uint32_t &Index) {
    if (Index != NoFrame)
      Visit(Index);
  };
  for (ThreadSnapshot &T : Snapshot.Threads) {
    for (NodeSnapshot &N : T.Nodes)
      VisitIfAny(N.Site);
    for (Compilation &C : T.Compilations)
      VisitIfAny(C.Site);
    for (Sighting &Seen : T.Sightings)
      VisitIfAny(Seen.Frame);
    for (SampleTotals *ByFrame : {&T.Stacks.Running, &T.Stacks.Waiting})
      for (const auto &[Where, Total] : std::exchange(*ByFrame, {})) {
        auto [Node, Frame] = Where;
        VisitIfAny(Frame);
        ByFrame->insert(ByFrame->end(), {{Node, Frame}, Total});
      }
  }
}

static void keepSeenFrames(ProcessSnapshot &Snapshot) {
  std::vector<Frame> All = std::exchange(Snapshot.Frames, {});
  std::vector<bool> IsUsed(All.size());
  forEachFrameIndex(Snapshot, [&](uint32_t Index) {
    for (; Index != NoFrame && !IsUsed[Index]; Index = All[Index].Parent)
      IsUsed[Index] = true;
  });
  std::vector<uint32_t> NewIndex = copyUsed(All, IsUsed, Snapshot.Frames);
  for (Frame &F : Snapshot.Frames)
    if (F.Parent != NoFrame)
      F.Parent = NewIndex[F.Parent];
  forEachFrameIndex(Snapshot,
                    [&](uint32_t &Index) { Index = NewIndex[Index]; });
}

static void keepCountedBlocks(ProcessSnapshot &Snapshot) {
  std::set<uint64_t> Counted;
  for (ThreadSnapshot &T : Snapshot.Threads) {
    std::erase_if(T.Blocks, [](const auto &Each) {
      return std::ranges::none_of(Each.second, std::identity());
    });
    for (const auto &[Id, Counts] : T.Blocks)
      Counted.insert(Id);
  }
  std::erase_if(Snapshot.Blocks, [&](const auto &Each) {
    return !Counted.contains(Each.first);
  });
}

template <typename VisitT>
static void forEachFunctionIndex(ProcessSnapshot &Snapshot, VisitT Visit) {
  for (Place &P : Snapshot.Places)
    Visit(P.Function);
  for (Frame &F : Snapshot.Frames)
    Visit(F.Function);
  for (auto &[Id, Shape] : Snapshot.Blocks)
    Visit(Shape.Function);
  for (ThreadSnapshot &T : Snapshot.Threads) {
    for (NodeSnapshot &N : T.Nodes)
      if (N.Parent)
        Visit(N.Function);
    for (Compilation &C : T.Compilations) {
      Visit(C.Function);
      for (Compilation::Use &Used : C.Uses)
        Visit(Used.Function);
    }
    for (Span &S : T.Spans)
      if (S.Flags & Span::IsActivity)
        Visit(S.Subject);
  }
}

/// Only what was compiled in this recording could have been saved in it.
static void dropUsesOfEarlierCode(ProcessSnapshot &Snapshot) {
  std::set<uint32_t> Compiled;
  for (const ThreadSnapshot &T : Snapshot.Threads)
    for (const Compilation &C : T.Compilations)
      Compiled.insert(C.Function);
  for (ThreadSnapshot &T : Snapshot.Threads)
    for (Compilation &C : T.Compilations)
      std::erase_if(C.Uses, [&](const Compilation::Use &Used) {
        return !Compiled.contains(Used.Function);
      });
}

void keepWhatIsUsed(ProcessSnapshot &Snapshot,
                    const std::vector<Function> &AllFunctions) {
  dropUsesOfEarlierCode(Snapshot);
  keepSampledPlaces(Snapshot);
  keepSeenFrames(Snapshot);
  keepCountedBlocks(Snapshot);

  std::vector<bool> IsUsed;
  IsUsed.reserve(AllFunctions.size());
  for (const Function &F : AllFunctions)
    IsUsed.push_back(!F.Skipped.empty());
  forEachFunctionIndex(Snapshot, [&](uint32_t Index) { IsUsed[Index] = true; });
  std::vector<uint32_t> NewIndex =
      copyUsed(AllFunctions, IsUsed, Snapshot.Functions);
  forEachFunctionIndex(Snapshot,
                       [&](uint32_t &Index) { Index = NewIndex[Index]; });
}

} // namespace jitscope::runtime
