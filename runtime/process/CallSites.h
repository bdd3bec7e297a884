//===- CallSites.h - Where Python has called jitted code --------*- C++ -*-===//
//
// A *site* is the Python stack from which a call was made. A timed call reads
// its own stack, and has a node for each site, so its figures there are exact.
//
// A counted call cannot afford that. All its sites share one node, which
// samples divide. The sampler reads the stack of a call that lasts long enough.
// A shorter one has returned by then, so the sampler *asks* before it looks,
// and the call *answers* with its own stack as it returns. Asking the next call
// would not do, as that may come from another site.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_CALLSITES_H
#define JITSCOPE_RUNTIME_CALLSITES_H

#include "runtime/process/Samples.h"
#include "runtime/tree/Node.h"

#include <atomic>
#include <deque>
#include <optional>
#include <unordered_map>

namespace jitscope::runtime {

/// What a thread has learnt from reading its own stack. A *plain* node is one
/// without a site, which is the one in its parent's table of children.
struct KnownSites {
  /// By a hash of the stack and the plain node.
  std::unordered_map<uint64_t, Node *> NodesByStack;
  /// By the indices of the plain node and the frame.
  std::map<std::pair<uint32_t, uint32_t>, Node *> NodesByFrame;
  /// By a hash of the stack.
  std::unordered_map<uint64_t, uint32_t> Frames;
  std::atomic<bool> IsReadingStack = false;
};

/// Between the sampler and one thread.
class SiteQuestion {
public:
  /// Asks anew. Returns the sample that awaitAnswer() was given, with its
  /// frame, if the answer has come.
  std::optional<Sighting> ask();
  /// One of these two follows each ask().
  void awaitAnswer(const Sighting &Taken) { Unanswered = Taken; }
  void withdraw() { State = NotAsked; }

  bool isAsked() const {
    return State.load(std::memory_order_relaxed) == Asked;
  }
  /// The thread has just returned from a call of \p Counted, at \p Frame.
  void answer(const Node &Counted, uint32_t Frame);

private:
  static constexpr uint64_t NotAsked = UINT64_MAX;
  static constexpr uint64_t Asked = UINT64_MAX - 1;

  /// Or else it is the answer: the indices of the node and the frame.
  std::atomic<uint64_t> State = NotAsked;
  std::optional<Sighting> Unanswered;
};

/// The sites of the calls that another tool's tracer has seen. Python's GIL
/// guards them.
class ImportedSites {
public:
  void note(uint64_t Now, uint32_t Frame);
  /// The frame that was noted between those times, or NoFrame.
  uint32_t find(uint64_t StartNs, uint64_t EndNs) const;

private:
  /// Consecutive calls from one stack.
  struct Run {
    uint64_t FirstNs;
    uint64_t LastNs;
    uint32_t Frame;
  };
  std::deque<Run> Runs;
};

} // namespace jitscope::runtime

#endif
