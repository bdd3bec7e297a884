//===- CallSites.h - Where Python has called jitted code --------*- C++ -*-===//
//
// A *site* is the Python stack from which a call was made. A timed call reads
// its own stack, and has a node for each site, so its figures there are exact.
//
// A counted call cannot afford that. All its sites share one node, which
// samples divide. The sampler reads the stack of a call that lasts long enough.
// A shorter one has returned by then, so the sampler *asks*: the next call
// takes the slow path, and answers with its own stack.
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

  /// Gives the current stack the samples that ask() has set aside.
  void answer(Node &Counted, StackSamples &Samples);

  /// Notes the stack of a call that another tool's tracer has just seen. The
  /// caller holds Python's GIL, as does whoever uses findImportedCall().
  void noteImportedCall(uint64_t Now);

  //===-- For any thread, with the mutex ----------------------------------===//

  /// Sets a sample of \p Counted aside, and sends its next call to answer().
  void ask(const Node &Counted, uint64_t WeightNs);
  static bool isAsked(const Node &Counted) {
    return observe(Counted.counted_id) == (Counted.Id ^ AskedBit);
  }

  /// The stack that was noted between those times, or NoFrame.
  uint32_t findImportedCall(uint64_t StartNs, uint64_t EndNs) const;

  bool isReadingStack() const { return IsReadingStack; }

private:
  /// Makes a probe's comparison fail, and leaves the node's place in its table.
  static constexpr uint64_t AskedBit = uint64_t(1) << 62;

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
  /// By the index of the node.
  std::map<uint32_t, SampleTotal> Unanswered;
  std::unordered_map<uint64_t, uint32_t> FramesByStack;
  std::deque<ImportedCalls> Imported;
};

} // namespace jitscope::runtime

#endif
