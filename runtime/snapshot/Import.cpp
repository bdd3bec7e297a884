//===- Import.cpp - Calls that another tool has traced --------------------===//

#include "runtime/snapshot/Import.h"
#include "runtime/support/Arithmetic.h"

namespace jitscope::runtime {

static void addImportedNodes(ThreadSnapshot &T, const ImportedThread &Added) {
  for (auto [Host, Ns] : Added.OwedNs) {
    NodeSnapshot &Owing = T.Nodes[Host];
    uint64_t &ChargedNs = Owing.SharedNs > Ns ? Owing.SharedNs : Owing.ExactNs;
    ChargedNs = minusOrZero(ChargedNs, Ns);
  }
  T.Stacks.subtract(Added.OwedSamples);
  auto First = uint32_t(T.Nodes.size());
  for (const ImportedThread::Node &N : Added.Nodes) {
    if (N.DispatchNs)
      T.Extras[T.Nodes.size()][Extra::DispatchNs] = N.DispatchNs;
    T.Nodes.push_back({.Parent = N.Parent ? First + *N.Parent : N.Host,
                       .Target = uint32_t(T.Nodes.size()),
                       .Function = N.Function,
                       .Calls = N.Calls,
                       .TimedCalls = N.Calls,
                       .ExactNs = N.SelfNs,
                       .IsEstimated = N.IsEstimated,
                       .Site = N.Site});
  }
  T.OverlapNs += Added.OverlapNs;
}

/// They share the timeline's size, by the rule that probes follow.
static void addImportedSpans(ProcessSnapshot &Snapshot, ThreadSnapshot &T,
                             const ImportedThread &Added, uint32_t FirstNode) {
  size_t Room = Snapshot.TimelineBytes / sizeof(Span);
  size_t Used = 0;
  for (const ThreadSnapshot &Each : Snapshot.Threads)
    Used += Each.Spans.size();
  for (Span S : Added.Spans) {
    bool IsActivity = S.Flags & Span::IsActivity;
    if (Used >= (S.Depth ? Room / 2 : Room)) {
      ++(IsActivity ? T.Dropped.Activities
         : S.Depth  ? T.Dropped.Inner
                    : T.Dropped.Outermost);
      continue;
    }
    S.Subject += IsActivity ? 0 : FirstNode;
    T.Spans.push_back(S);
    ++Used;
  }
}

namespace {
struct ThreadSum {
  void add(const ImportedThread &Added);

  ImportedThread Sum;
  /// By the parent, the host, the function and the site.
  std::map<std::tuple<std::optional<uint32_t>, uint32_t, uint32_t, uint32_t>,
           uint32_t>
      Indices;
};
} // namespace

void ThreadSum::add(const ImportedThread &Added) {
  Sum.Thread = Added.Thread;
  std::vector<uint32_t> NewIndex;
  for (const ImportedThread::Node &N : Added.Nodes) {
    auto Parent = N.Parent ? std::optional(NewIndex[*N.Parent]) : std::nullopt;
    auto [Found, IsNew] = Indices.try_emplace(
        {Parent, N.Host, N.Function, N.Site}, Sum.Nodes.size());
    if (IsNew)
      Sum.Nodes.push_back({.Parent = Parent,
                           .Host = N.Host,
                           .Function = N.Function,
                           .Site = N.Site});
    ImportedThread::Node &Total =
        Sum.Nodes[NewIndex.emplace_back(Found->second)];
    Total.Calls += N.Calls;
    Total.SelfNs += N.SelfNs;
    Total.DispatchNs += N.DispatchNs;
    Total.IsEstimated |= N.IsEstimated;
  }
  for (auto [Host, Ns] : Added.OwedNs)
    Sum.OwedNs[Host] += Ns;
  Sum.OwedSamples.add(Added.OwedSamples);
  Sum.OverlapNs += Added.OverlapNs;
  Sum.Passes.insert(Added.Passes.begin(), Added.Passes.end());
}

Import sumImports(std::span<const std::shared_ptr<const Import>> Imports) {
  Import Result;
  // Threads that the runtime has never seen stay apart, by their order.
  std::map<std::pair<std::optional<size_t>, size_t>, ThreadSum> Threads;
  for (const std::shared_ptr<const Import> &Each : Imports) {
    Result.Events += Each->Events;
    Result.PauseNs += Each->PauseNs;
    Result.EventNs = Each->EventNs ? Each->EventNs : Result.EventNs;
    size_t Unknown = 0;
    for (const ImportedThread &T : Each->Threads)
      Threads[{T.Thread, T.Thread ? 0 : Unknown++}].add(T);
  }
  for (auto &[Key, T] : Threads)
    Result.Threads.push_back(std::move(T.Sum));
  return Result;
}

void addImport(ProcessSnapshot &Snapshot, const Import &Added) {
  Snapshot.TracingNs += (Added.Events * Added.EventNs) + Added.PauseNs;
  Snapshot.TracedEventNs = std::max(Snapshot.TracedEventNs, Added.EventNs);
  for (const ImportedThread &Each : Added.Threads) {
    ThreadSnapshot &T = Each.Thread
                            ? Snapshot.Threads[*Each.Thread]
                            : Snapshot.Threads.emplace_back(
                                  ThreadSnapshot{.Nodes = {NodeSnapshot()}});
    if (Snapshot.TimelineBytes)
      addImportedSpans(Snapshot, T, Each, T.Nodes.size());
    addImportedNodes(T, Each);
    for (const auto &[Index, Passes] : Each.Passes)
      if (Index >= T.EarlierCompilations)
        T.Compilations[Index - T.EarlierCompilations].Passes = Passes;
  }
}

} // namespace jitscope::runtime
