//===- Tasks.cpp - Coroutines that take turns on one thread ---------------===//

#include "runtime/tree/Tasks.h"
#include "runtime/support/Arithmetic.h"

namespace jitscope::runtime {

void Tasks::enter(uint64_t Id, uint64_t Now) {
  Running = Id;
  LoopPosition = Tree.savePosition();
  LoopDepth = Spans.getDepth();
  if (auto Ended = Waits.extract(Id)) {
    const Wait &Woken = Ended.mapped();
    increase(Woken.Region->ExactNs, minusOrZero(Now, Woken.SinceNs));
    Tree.restorePosition(Woken.Position, Now);
    Spans.putBack(Woken.OpenSpans);
  }
}

void Tasks::leave(bool HasOpenRegions, uint64_t Now) {
  if (!Running)
    return;
  if (Node &Current = Tree.getCurrent(); HasOpenRegions && Current.IsRegion)
    Waits[Running] = {&Current, Now, Tree.savePosition(),
                      Spans.setAside(LoopDepth)};
  Running = 0;
  Tree.restorePosition(LoopPosition, Now);
}

void Tasks::endWaits(uint64_t Now) {
  for (const auto &[Id, Ended] : Waits) {
    increase(Ended.Region->ExactNs, minusOrZero(Now, Ended.SinceNs));
    Spans.close(Ended.OpenSpans, Now);
  }
  Waits.clear();
  Running = 0;
}

} // namespace jitscope::runtime
