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
  for (const ImportedThread::Node &N : Added.Nodes)
    T.Nodes.push_back({.Parent = N.Parent ? First + *N.Parent : N.Host,
                       .Target = uint32_t(T.Nodes.size()),
                       .Function = N.Function,
                       .Calls = N.Calls,
                       .TimedCalls = N.Calls,
                       .ExactNs = N.SelfNs,
                       .Extras = {N.DispatchNs},
                       .IsEstimated = N.IsEstimated,
                       .Site = N.Site});
  static_assert(Extra::DispatchNs == 0);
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

void addImport(ProcessSnapshot &Snapshot, const Import &Added) {
  Snapshot.TracingNs += Added.Events * Added.EventNs;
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
