//===- ParallelLoops.cpp - Work that a call hands to other threads --------===//
//
// Each worker records under a root of its own, which names the launcher node
// that it serves. Reports graft those roots back under that node.
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Clock.h"
#include "runtime/process/Calls.h"
#include "runtime/process/Process.h"
#include "runtime/process/RuntimeScope.h"
#include "runtime/support/Arithmetic.h"

namespace jitscope::runtime {

void beginLaunch(jitscope_launch *Launch) noexcept {
  *Launch = {};
  RuntimeScope Scope;
  if (Scope.isNested() || !Locals.Recorded)
    return;
  const Node &Current = Locals.Recorded->Tree.getCurrent();
  Launch->launcher = Current.Launcher;
  Launch->serial = Current.calls;
}

void endLaunch(jitscope_launch *Launch, uint64_t Threads) noexcept {
  RuntimeScope Scope;
  if (Scope.isNested() || !Launch->launcher)
    return;
  Node &Current = Locals.Recorded->Tree.getCurrent();
  if (Current.Launcher != Launch->launcher)
    return;
  uint64_t WorkNs = observe(Launch->work_ns);
  uint64_t BusiestNs = observe(Launch->busiest_ns);
  increase(Current.Extras[Extra::WorkNs], WorkNs);
  increase(Current.Extras[Extra::BusiestNs], BusiestNs);
  increase(Current.Extras[Extra::ImbalanceNs],
           minusOrZero(BusiestNs, WorkNs / std::max<uint64_t>(Threads, 1)));
}

static Thread::Service &getService(Thread &Self, uint64_t Launcher) {
  Thread::Service &Service = Self.Services[Launcher];
  if (!Service.Root) {
    std::scoped_lock Lock(Process::get().Mutex);
    Service.Root = &Self.Tree.addWorkerRoot(Launcher);
  }
  return Service;
}

void beginChunk(jitscope_launch *Launch, jitscope_chunk *Chunk) noexcept {
  *Chunk = {};
  RuntimeScope Scope;
  if (Scope.isNested() || !Launch->launcher)
    return;
  try {
    Thread &Self = Process::get().getThisThread();
    Node &Root = *getService(Self, Launch->launcher).Root;
    Chunk->start_ns = now();
    if (Process::followTimeline(Self))
      Self.Spans.enter(Root, /*FollowsUnseen=*/true, Chunk->start_ns);
    Chunk->interrupted = Self.Tree.moveToRoot(Root, Chunk->start_ns);
  } catch (const std::exception &) {
    LostCalls.fetch_add(1, std::memory_order_relaxed);
  }
}

void endChunk(jitscope_launch *Launch, jitscope_chunk *Chunk) noexcept {
  RuntimeScope Scope;
  if (Scope.isNested() || !Chunk->interrupted)
    return;
  Thread &Self = *Locals.Recorded;
  uint64_t Now = now();
  uint64_t ChunkNs = Now - Chunk->start_ns;
  Self.Tree.restorePosition(Chunk->interrupted, Now);
  // A launching thread may join in, and its launcher's clock stops meanwhile.
  if (Node &Waiting = Self.Tree.getCurrent(); Waiting.Launcher)
    increase(Waiting.Extras[Extra::LentNs], ChunkNs);

  Thread::Service &Service = Self.Services.find(Launch->launcher)->second;
  Self.Spans.exit(Service.Root->Index, Now);
  if (std::exchange(Service.Serial, Launch->serial) != Launch->serial)
    Service.BusyNs = 0;
  Service.BusyNs += ChunkNs;
  std::atomic_ref(Launch->work_ns).fetch_add(ChunkNs);
  std::atomic_ref Busiest(Launch->busiest_ns);
  for (uint64_t Seen = Busiest; Seen < Service.BusyNs;)
    if (Busiest.compare_exchange_weak(Seen, Service.BusyNs))
      break;
}

} // namespace jitscope::runtime
