//===- Tasks.cpp - Coroutines that take turns on one thread ---------------===//

#include "runtime/tree/Tasks.h"
#include "runtime/support/Arithmetic.h"

namespace jitscope::runtime {

/// No task has this id.
static constexpr uint64_t EventLoop = 0;

static void chargeWait(const Tasks::Wait &Ended, uint64_t Now) {
  uint64_t WaitedNs = minusOrZero(Now, Ended.SinceNs);
  increase(Ended.Region->ExactNs, WaitedNs);
  increase(Ended.Region->Extras[Extra::SuspendedNs], WaitedNs);
}

void Tasks::startWait(uint64_t Id, SpanWriter::SetAside OpenSpans,
                      uint64_t Now) {
  if (Node &Current = Tree.getCurrent(); Current.IsRegion && !Current.IsJitted)
    Waits[Id] = {&Current, Now, Tree.savePosition(), std::move(OpenSpans)};
}

void Tasks::endWait(uint64_t Id, jitscope_position Otherwise, uint64_t Now) {
  auto Ended = Waits.extract(Id);
  Tree.restorePosition(Ended ? Ended.mapped().Position : Otherwise, Now);
  if (Ended) {
    chargeWait(Ended.mapped(), Now);
    Spans.putBack(Ended.mapped().OpenSpans);
  }
}

void Tasks::enter(uint64_t Id, uint64_t Now) {
  Running = Id;
  LoopPosition = Tree.savePosition();
  LoopDepth = Spans.getDepth();
  startWait(EventLoop, {}, Now);
  endWait(Id, CallTree::RootPosition, Now);
}

void Tasks::leave(bool HasOpenRegions, uint64_t Now) {
  if (!Running)
    return;
  if (HasOpenRegions)
    startWait(Running, Spans.setAside(LoopDepth), Now);
  Running = 0;
  endWait(EventLoop, LoopPosition, Now);
}

void Tasks::endWaits(uint64_t Now) {
  for (const auto &[Id, Ended] : Waits) {
    chargeWait(Ended, Now);
    Spans.close(Ended.OpenSpans, Now);
  }
  Waits.clear();
  Running = 0;
}

} // namespace jitscope::runtime
