//===- WallTime.cpp - Where the wall time went ----------------------------===//

#include "profile/WallTime.h"
#include "profile/CompileTimes.h"
#include "profile/SelfTime.h"

#include <algorithm>

namespace jitscope {

static void addBusyTime(BusyTime &Busy, const Thread &T) {
  for (const Compilation &C : T.Compilations)
    Busy.CompileNs += getSelfNs(C);
  std::vector<uint64_t> SelfNs = computeSelfTimes(T);
  for (size_t I = 0; I < T.Nodes.size(); ++I) {
    const Node &N = T.Nodes[I];
    if (!N.Parent)
      continue;
    Busy.JittedNs += SelfNs[I];
    Busy.IsEstimated |= !T.Nodes[*N.Parent].Parent && N.Calls > N.TimedCalls;
  }
}

WallTime computeWallTime(const Profile &P) {
  WallTime Result{.WallNs = P.Processes.front().WallNs};
  for (const Thread &T : P.Threads) {
    addBusyTime(T.IsMain ? Result.Main : Result.Background, T);
    Result.BackgroundThreads += !T.IsMain;
  }
  // A snapshot of a running thread may catch time from just after its start.
  uint64_t BusyNs = Result.Main.CompileNs + Result.Main.JittedNs;
  Result.WallNs = std::max(Result.WallNs, BusyNs);
  Result.OtherNs = Result.WallNs - BusyNs;
  return Result;
}

} // namespace jitscope
