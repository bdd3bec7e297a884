//===- Places.cpp - Which of our threads a line of the trace is -----------===//

#include "runtime/importers/xla/Places.h"
#include "runtime/importers/xla/Recorded.h"

#include <thread>

namespace jitscope::runtime::xla {

/// The place that one of our events names, if a thread could be there.
static std::optional<Place> readPlace(const Event &Position) {
  if (std::optional<uint32_t> Node = findNode(Position))
    return Place{Position.Thread, *Node};
  return std::nullopt;
}

void Places::learnThreads() {
  for (pthread_t Handle : getThreadHandles(KnownThreads)) {
    // Versions of XLA name a line in one of these ways.
    ThreadsByLine.emplace(Handle, KnownThreads);
    ThreadsByLine.emplace(std::hash<std::thread::id>()(std::thread::id(Handle)),
                          KnownThreads);
    ++KnownThreads;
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
  Place Said;
  if (Position)
    Said = readPlace(*Position).value_or(Place());
  else if (auto Found = Latest.find(LineId); Found != Latest.end())
    Said = Found->second;
  if (Said.Thread && wasAlive(*Said.Thread, Ns))
    return Said;
  for (auto [Next, End] = ThreadsByLine.equal_range(LineId); Next != End;
       ++Next)
    if (wasAlive(Next->second, Ns))
      return {Next->second};
  return {};
}

} // namespace jitscope::runtime::xla
