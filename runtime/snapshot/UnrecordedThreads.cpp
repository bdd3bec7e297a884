//===- UnrecordedThreads.cpp - Threads that have run only Python ----------===//

#include "runtime/snapshot/UnrecordedThreads.h"
#include "runtime/process/Process.h"

#include <algorithm>

namespace jitscope::runtime {

UnrecordedThreads UnrecordedThreads::take(uint64_t TimelineStartNs) {
  UnrecordedThreads Copy;
  for (const auto &[Id, Source] : Process::get().UnrecordedThreads) {
    ThreadSnapshot &T = Copy.ById[Id] = {
        .SystemId = Id, .Nodes = {NodeSnapshot()}, .Stacks = Source.Totals};
    if (TimelineStartNs)
      std::ranges::copy(Source.Log.find(TimelineStartNs, UINT64_MAX),
                        std::back_inserter(T.Sightings));
  }
  return Copy;
}

void UnrecordedThreads::subtract(const UnrecordedThreads &Earlier) {
  for (const auto &[Id, Old] : Earlier.ById)
    ById.at(Id).Stacks.subtract(Old.Stacks);
}

void UnrecordedThreads::addTo(ProcessSnapshot &Snapshot) const {
  for (const auto &[Id, Own] : ById) {
    auto Same =
        std::ranges::find(Snapshot.Threads, Id, &ThreadSnapshot::SystemId);
    if (Id == 0 || Same == Snapshot.Threads.end()) {
      Snapshot.Threads.push_back(Own);
      continue;
    }
    Same->Stacks.add(Own.Stacks);
    std::ranges::copy(Own.Sightings, std::back_inserter(Same->Sightings));
    std::ranges::sort(Same->Sightings, {}, &Sighting::Ns);
  }
}

} // namespace jitscope::runtime
