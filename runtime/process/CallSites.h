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
#include "runtime/tree/CallTree.h"

#include <atomic>
#include <deque>
#include <unordered_map>

namespace jitscope::runtime {

/// Reads the calling thread's own Python stack.
class StackSource {
public:
  /// Quick, and differs between stacks. 0 if there is none, or it is too deep.
  virtual uint64_t hashOwnStack() const = 0;
  /// Slow. The process's mutex is held. May give NoFrame.
  virtual uint32_t findOwnFrame() = 0;

protected:
  StackSource() = default;
  ~StackSource() = default;
};

/// Null while Python is not being sampled.
extern constinit std::atomic<StackSource *> ActiveStackSource;

/// These two need the process's mutex. Once the first returns, no thread is
/// using the source before, so the interpreter may free its stacks.
void setStackSource(StackSource *Source);
uint32_t findOwnFrame();

/// One thread's sites. A *plain* node is one without a site, which is the one
/// in its parent's table of children.
class CallSites {
public:
  explicit CallSites(CallTree &Tree) : Tree(Tree) {}

  //===-- For the thread itself, without the process's mutex --------------===//

  /// The node for a timed call of \p Plain from the current stack. That is
  /// \p Plain itself if the stack is unknown, or past a limit.
  Node &choose(Node &Plain, uint32_t Role);

  bool isAsked() const {
    return Question.load(std::memory_order_relaxed) == Asked;
  }
  /// The thread has just returned from a call of \p Counted.
  void answer(const Node &Counted);

  /// Notes the stack of a call that another tool's tracer has just seen. The
  /// caller holds Python's GIL, as does whoever uses findImportedCall().
  void noteImportedCall(uint64_t Now);

  //===-- For any thread, with the mutex ----------------------------------===//

  /// Asks anew. Returns the sample that awaitAnswer() was given, with its
  /// frame, if the answer has come.
  std::optional<Sighting> ask();
  /// One of these follows each ask().
  void awaitAnswer(const Sighting &Taken) { Unanswered = Taken; }
  void withdrawQuestion() { Question = NotAsked; }

  /// The stack that was noted between those times, or NoFrame.
  uint32_t findImportedCall(uint64_t StartNs, uint64_t EndNs) const;

  bool isReadingStack() const { return IsReadingStack; }

private:
  static constexpr uint64_t NotAsked = UINT64_MAX;
  static constexpr uint64_t Asked = UINT64_MAX - 1;

  /// Consecutive calls from one stack.
  struct ImportedCalls {
    uint64_t FirstNs;
    uint64_t LastNs;
    uint32_t Frame;
  };

  uint64_t hashOwnStack();
  uint32_t findCachedFrame();
  Node &addStack(Node &Plain, uint32_t Role, uint64_t Key);

  CallTree &Tree;
  std::atomic<bool> IsReadingStack = false;
  /// By a hash of the stack and the plain node.
  std::unordered_map<uint64_t, Node *> ByStack;
  /// By the indices of the plain node and the frame.
  std::map<std::pair<uint32_t, uint32_t>, Node *> ByFrame;
  /// Or else it is the answer: the indices of the node and the frame.
  std::atomic<uint64_t> Question = NotAsked;
  std::optional<Sighting> Unanswered;
  std::unordered_map<uint64_t, uint32_t> FramesByStack;
  std::deque<ImportedCalls> Imported;
};

} // namespace jitscope::runtime

#endif
