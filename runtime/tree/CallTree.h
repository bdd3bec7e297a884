//===- CallTree.h - One thread's calls and time -----------------*- C++ -*-===//
//
// Every call moves the *current* node. A timed call also reads the clock and
// becomes the *owner*: each interval between two clock reads is charged to the
// one node that owned it. No nanosecond is charged twice, whatever recursion
// does, so self times add up by construction.
//
// A counted call leaves the owner alone. The sampler notes (owner, current)
// pairs, and reports divide the owner's shared time in their proportions.
//
// There is no shadow stack. A token says outright where to go back to, so any
// exit puts the tree right, whatever was missed before it.
//
// The tree takes time as an argument, so that its tests are exact.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_CALLTREE_H
#define JITSCOPE_RUNTIME_CALLTREE_H

#include "runtime/support/SingleWriter.h"
#include "runtime/tree/Node.h"

#include <deque>
#include <optional>

namespace jitscope::runtime {

class CallTree {
public:
  /// A node is judged after each run of this many timed calls...
  static constexpr uint64_t WindowCalls = 1024;
  /// ...and stops being timed if they were shorter than this on average: two
  /// clock reads would then cost more than about 1%.
  static constexpr uint64_t ShortCallNs = 5000;

  /// A hot node is brief if most of those calls were shorter than this. The
  /// clock's own part of it is 20 to 40 ns.
  static constexpr uint64_t BriefCallNs = 105;

  /// Where every thread starts.
  static constexpr jitscope_position RootPosition = JITSCOPE_TOKEN_TIMED;

  /// \p Slot is where generated code keeps the current node.
  CallTree(jitscope_node *&Slot, uint64_t Now);

  //===-- For the tree's own thread ---------------------------------------===//

  Node &getCurrent() const { return *static_cast<Node *>(*Slot); }
  /// Null once the tree is closed.
  const Node *getOwner() const { return Owner; }

  /// Adds a callee to the current node. Must not overlap with getNodes(). One
  /// with a site stays out of the table of children.
  Node &addCallee(uint64_t Id, uint32_t Function,
                  uint32_t Role = JITSCOPE_ROLE_BODY, uint32_t Site = NoFrame) {
    return addCalleeOf(getCurrent(), Id, Function, Role, Site);
  }

  /// The same holds for these.
  Node &addCalleeOf(Node &Caller, uint64_t Id, uint32_t Function, uint32_t Role,
                    uint32_t Site = NoFrame);
  Node &addWorkerRoot(uint32_t Launcher);

  jitscope_token enterCounted(Node &Callee) {
    jitscope_node *Caller = *Slot;
    increase(Callee.calls);
    publish(*Slot, Callee.target);
    return reinterpret_cast<jitscope_token>(Caller);
  }

  jitscope_token enterTimed(Node &Callee, uint64_t Now);

  void exitTimed(jitscope_token Token, uint64_t Now);

  /// The index of the node whose timed entry returned \p Token.
  static uint32_t getCalleeIndex(jitscope_token Token) { return Token >> 32; }

  /// The call of function \p Id whose entry returned \p Token, unless it was
  /// lost.
  Node *findCallee(jitscope_token Token, uint64_t Id);

  /// Goes back into that call.
  void resume(jitscope_token Token, uint64_t Id, uint64_t Now);

  /// Goes to the root, unless the thread is compiling: then to that root.
  void exitAll(uint64_t Now);

  jitscope_position savePosition() const;
  void restorePosition(jitscope_position Saved, uint64_t Now);

  /// A fibre that changes threads inside a probed call brings along a node of
  /// another tree. This leaves such a node before anything is added to it.
  void leaveForeignNode() {
    if (!owns(getCurrent())) {
      increase(MissedExits);
      publish(*Slot, Owner);
    }
  }

  /// Whether \p Callee has just completed a window of short calls.
  bool isHotAndShort(const Node &Callee, uint64_t Now) const;

  /// Whether that window's calls were brief, and made by jitted code.
  static bool wasBrief(const Node &Callee) {
    return Callee.WindowBriefCalls >= WindowCalls / 2 && !Callee.IsOutermost &&
           !Callee.IsRegion && Callee.target == &Callee;
  }

  /// Stops timing \p Callee, a child of the current node.
  void makeCounted(Node &Callee, uint64_t Now);

  /// These stop charging the open calls, until the position is restored.
  jitscope_position moveToRoot(Node &Root, uint64_t Now);
  jitscope_position beginCompiling(uint64_t Now) {
    return moveToRoot(*Compiling, Now);
  }

  /// Time spent compiling so far, less the probed calls made meanwhile.
  uint64_t getCompilingNs(uint64_t Now);

  /// Charges the owner with the time since the last clock read.
  void charge(uint64_t Now);

  /// Stops the clock for good, as the thread is gone or about to go.
  void close() { publish(Owner, nullptr); }

  /// Hands a closed tree to another thread.
  void reopen(jitscope_node *&NewSlot, uint64_t Now);

  //===-- For any thread --------------------------------------------------===//

  /// Makes the outermost calls read the clock again, for a timeline. Must not
  /// overlap with addCallee().
  void timeOutermostCalls();

  /// Parents come before their children.
  const std::deque<Node> &getNodes() const { return Nodes; }
  bool owns(const Node &N) const {
    return N.Index < ByIndex.size() && ByIndex[N.Index] == &N;
  }
  /// Whether \p N is the root for compiling, or under it.
  bool isInCompiler(const Node &N) const;
  /// Whether it has more than the two roots that it starts with.
  bool hasCalls() const { return Nodes.size() > 2; }
  uint64_t getMissedExits() const { return observe(MissedExits); }

  struct Position {
    const Node *Owner;
    const Node *Current;
  };
  /// Where the thread is, unless it is just changing owner or has closed. Must
  /// not overlap with addCallee().
  std::optional<Position> sample() const;

  struct OpenInterval {
    const Node *Owner;
    bool Shared;
    /// The owner's shared or exact time, with this interval included.
    uint64_t ChargedNs;
  };
  /// The time that has passed but that no clock read has charged yet.
  std::optional<OpenInterval> getOpenInterval(uint64_t Now) const;

private:
  Node &addNode(Node *Parent, uint64_t Id, uint32_t Function);
  /// Returns nulls for what another thread's tree has packed.
  std::pair<Node *, Node *> unpack(uint64_t Packed);
  void moveTo(Node &NewCurrent, Node &NewOwner, uint64_t Now);

  std::deque<Node> Nodes;
  /// Indexing the deque would take a division.
  std::vector<Node *> ByIndex;
  jitscope_node **Slot;
  /// A second root, which is current while the thread compiles.
  Node *Compiling;
  Node *Owner;
  uint64_t ChargedUntilNs;
  uint64_t MissedExits = 0;
  /// It may wrap round.
  uint32_t TimedCalls = 0;
};

} // namespace jitscope::runtime

#endif
