//===- Tasks.h - Coroutines that take turns on one thread -------*- C++ -*-===//
//
// A task may wait with a region open, while the thread runs other tasks. Those
// must not appear inside that region. So the thread leaves a task's regions
// when the task starts to wait, and goes back into them when it wakes.
//
// A region still lasts from its start to its end. The waits of several tasks
// overlap, so their regions may add up to more than the wall time. That is why
// they start at the root: a region around the event loop would otherwise take
// in all of those waits. That region waits in its turn while a task's regions
// have the thread.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_TASKS_H
#define JITSCOPE_RUNTIME_TASKS_H

#include "runtime/tree/CallTree.h"
#include "runtime/tree/Timeline.h"

#include <map>

namespace jitscope::runtime {

/// Callers hold the process's mutex.
class Tasks {
public:
  Tasks(CallTree &Tree, SpanWriter &Spans) : Tree(Tree), Spans(Spans) {}

  /// Goes back into the task's open regions, or else to the root. The thread
  /// must have left the task before.
  void enter(uint64_t Id, uint64_t Now);

  /// Goes back to where the thread was when it entered the task.
  void leave(bool HasOpenRegions, uint64_t Now);

  /// For a thread that ends, and for a forked child: no task will wake.
  void endWaits(uint64_t Now);

  struct Wait {
    /// The task's innermost region, which is charged with the wait as it ends.
    Node *Region;
    uint64_t SinceNs;
    jitscope_position Position;
    SpanWriter::SetAside OpenSpans;
  };
  const std::map<uint64_t, Wait> &getWaits() const { return Waits; }

private:
  void startWait(uint64_t Id, SpanWriter::SetAside OpenSpans, uint64_t Now);
  /// Goes back to where the wait began, or if there is none, to \p Otherwise.
  void endWait(uint64_t Id, jitscope_position Otherwise, uint64_t Now);

  CallTree &Tree;
  SpanWriter &Spans;
  uint64_t Running = 0;
  /// Where the event loop is.
  jitscope_position LoopPosition = CallTree::RootPosition;
  size_t LoopDepth = 0;
  /// By task.
  std::map<uint64_t, Wait> Waits;
};

} // namespace jitscope::runtime

#endif
