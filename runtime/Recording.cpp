//===- Recording.cpp - What has happened since some moment ----------------===//

#include "runtime/Recording.h"
#include "runtime/Clock.h"
#include "runtime/Process.h"

#include <algorithm>
#include <unistd.h>

namespace jitscope::runtime {

Recording::Recording() {
  Process &Shared = Process::get();
  const Thread &Main = Shared.getThisThread();
  std::scoped_lock Lock(Shared.Mutex);
  Start.SystemId = getpid();
  Start.StartNs = now();
  Start.StartUnixNs = now(CLOCK_REALTIME);
  Start.LostCalls = LostCalls;
  Start.LineSamplingFailures = Shared.LineSamplingFailures;
  Start.AddingNodesNs = Shared.AddingNodesNs;
  for (const Thread &T : Shared.Threads) {
    if (&T == &Main)
      Start.MainThread = Start.Threads.size();
    Start.Threads.push_back(ThreadSnapshot::take(T, Start.StartNs));
  }
  Shared.HasEverRecorded = true;
  if (!Shared.Sampling.addRecording())
    Start.Warnings.emplace_back("the sampling thread could not start, so the "
                                "time of hot functions is in their callers");
}

Recording::~Recording() {
  Process &Shared = Process::get();
  std::scoped_lock Lock(Shared.Mutex);
  if (Start.SystemId == getpid())
    Shared.Sampling.removeRecording();
}

void Recording::setProperty(const std::string &Key, std::string Value) {
  std::scoped_lock Lock(Process::get().Mutex);
  Start.Properties[Key] = std::move(Value);
}

void Recording::warn(std::string Text) {
  std::scoped_lock Lock(Process::get().Mutex);
  if (std::ranges::find(Start.Warnings, Text) == Start.Warnings.end())
    Start.Warnings.push_back(std::move(Text));
}

ProcessSnapshot Recording::takeSnapshot() const {
  Process &Shared = Process::get();
  std::unique_lock Lock(Shared.Mutex);
  uint64_t Now = now();
  ProcessSnapshot Result{.SystemId = Start.SystemId,
                         .StartNs = Start.StartNs,
                         .StartUnixNs = Start.StartUnixNs,
                         .WallNs = Now - Start.StartNs,
                         .LostCalls = LostCalls - Start.LostCalls,
                         .AddingNodesNs =
                             Shared.AddingNodesNs - Start.AddingNodesNs,
                         .Properties = Start.Properties,
                         .Warnings = Start.Warnings,
                         .Functions = Shared.Functions.getAll(),
                         .Blocks = Shared.Blocks,
                         .LineModes = Shared.LineModes,
                         .Places = Shared.Code.getSampled(),
                         .Sources = Shared.Sources,
                         .MainThread = Start.MainThread};
  for (const Thread &T : Shared.Threads)
    Result.Threads.push_back(ThreadSnapshot::take(T, Now));
  if (Shared.LineSamplingFailures > Start.LineSamplingFailures)
    Result.Warnings.emplace_back(
        "some lines were not sampled, for lack of a free signal or a timer");
  Lock.unlock();

  Result.Costs = measureProbeCosts();
  for (size_t I = 0; I < Start.Threads.size(); ++I)
    Result.Threads[I].subtract(Start.Threads[I]);
  for (ThreadSnapshot &T : Result.Threads)
    T.dropIdleNodes();
  return Result;
}

} // namespace jitscope::runtime
