//===- Places.cpp - Which of our threads a line of the trace is -----------===//

#include "runtime/importers/xla/Places.h"

#include "runtime/process/Process.h"

#include <thread>

namespace jitscope::runtime::xla {

/// The place that one of our events names, if a thread could be there.
static std::optional<Place> readPlace(const Event &Position) {
  const auto &Threads = Process::get().Threads;
  if (Position.Thread >= Threads.size())
    return std::nullopt;
  const auto &Nodes = Threads[Position.Thread].Tree.getNodes();
  if (Position.Node >= Nodes.size())
    return std::nullopt;
  // A recursive call's node stands for one further up, and has no children.
  return Place{Position.Thread, Nodes[Position.Node].getTarget().Index};
}

void Places::learnThreads() {
  for (auto &Threads = Process::get().Threads; KnownThreads < Threads.size();
       ++KnownThreads) {
    // Versions of XLA name a line in one of these ways.
    pthread_t Handle = Threads[KnownThreads].Handle;
    ThreadsByLine.emplace(Handle, KnownThreads);
    ThreadsByLine.emplace(std::hash<std::thread::id>()(std::thread::id(Handle)),
                          KnownThreads);
  }
}

void Places::rememberPositions(const Trace &Events) {
  for (const Line &L : Events.Lines)
    for (const Event &E : L.Events)
      if (E.Name == "jitscope.position")
        if (std::optional<Place> Said = readPlace(E))
          Latest[L.Id] = *Said;
}

Place Places::find(uint64_t LineId, const Event *Position, uint64_t Ns) const {
  auto WasAlive = [Ns](size_t Index) {
    uint64_t EndedNs = Process::get().Threads.at(Index).EndedNs;
    return EndedNs == 0 || EndedNs >= Ns;
  };
  Place Said;
  if (Position)
    Said = readPlace(*Position).value_or(Place());
  else if (auto Found = Latest.find(LineId); Found != Latest.end())
    Said = Found->second;
  if (Said.Thread && WasAlive(*Said.Thread))
    return Said;
  for (auto [Next, End] = ThreadsByLine.equal_range(LineId); Next != End;
       ++Next)
    if (WasAlive(Next->second))
      return {Next->second};
  return {};
}

} // namespace jitscope::runtime::xla
