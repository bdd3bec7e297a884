//===- Node.h - One calling context and its children ------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_NODE_H
#define JITSCOPE_RUNTIME_NODE_H

#include "jitscope/probes.h"
#include "runtime/tree/FrameTable.h"

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace jitscope::runtime {

/// What generated code sees of a node.
// NOLINTNEXTLINE(misc-multiple-inheritance): probes.h asks for this layout.
struct SharedNode : jitscope_node, jitscope_recursion {};

/// Misses every look-up. It fills empty table entries, and is the current node
/// of a thread that has not run a probe yet. Nothing writes to it.
extern SharedNode Sentinel;

/// Figures that few nodes have. docs/file-format.md explains them.
struct Extra {
  enum Kind : uint8_t {
    DispatchNs,
    Allocations,
    AllocatedBytes,
    WorkNs,
    BusiestNs,
    ImbalanceNs,
    LentNs,
    SuspendedNs,
    LiveBytes,
    LiveCalls,
    TalliedCalls,
    SmallCalls,
    Count
  };
  using Figures = std::array<uint64_t, Count>;
};

/// A function, as called along one path from the root. It is also the edge from
/// its parent: a folded recursive call has its own node, which holds its count
/// and whose target is an ancestor.
struct Node : SharedNode {
  static constexpr uint32_t NoFunction = UINT32_MAX;

  /// With no arguments, a root.
  explicit Node(Node *Parent = nullptr, uint64_t Id = 0,
                uint32_t Function = NoFunction);
  Node(const Node &) = delete;
  Node &operator=(const Node &) = delete;

  Node &getTarget() const { return *static_cast<Node *>(target); }
  bool isCounted() const { return counted_id != 0; }

  Node *findChild(uint64_t ChildId) const {
    for (uint64_t I = ChildId;; ++I) {
      jitscope_node *Entry = children[I & mask];
      if (Entry == &Sentinel)
        return nullptr;
      if (static_cast<Node *>(Entry)->Id == ChildId)
        return static_cast<Node *>(Entry);
    }
  }

  /// By its index in the FunctionTable, which takes a search.
  Node *findChildOf(uint32_t ChildFunction) const;

  void addChild(Node &Child);

  /// Lets lowered probes count \p Child without calling the runtime.
  void countInline(Node &Child);

  Node *const Parent;
  const uint64_t Id;
  /// Index in the FunctionTable.
  const uint32_t Function;
  /// Position in the tree's order of creation.
  uint32_t Index = 0;
  uint32_t Depth = 0;
  /// The same function is also further up the path.
  bool Repeats = false;
  /// Some child is counted, so time charged here is no longer all its own.
  bool SharesTime = false;
  /// Its figures are made of clock reads, so it must never become counted.
  bool IsAlwaysTimed = false;
  bool IsTimedWithCaller = false;
  bool IsDispatcher = false;
  bool IsRegion = false;
  /// Its calls have been counted, if not now then earlier.
  bool WasCounted = false;
  /// Its calls are too short for the sampler to tell from their caller, so the
  /// program counter decides their time.
  bool IsBrief = false;
  /// False where Python or a compiler runs, and for the regions there.
  bool IsJitted = false;
  bool IsEntry = false;
  /// It is not inside jitted code, or is the body that an entry there wraps.
  bool IsOutermost = false;
  /// False where another node stands for the same call.
  bool IsCall = false;
  /// For a node that launches workers, its number in the process.
  uint32_t Launcher = 0;
  /// For a worker's root, the number of the launcher that it serves.
  uint32_t Serves = 0;
  /// The Python stack that made all of its calls, if that is known.
  uint32_t Site = NoFrame;
  /// For a node without one, how many siblings stand for its sites, and how
  /// many stacks have been looked up to find those.
  uint16_t Sites = 0;
  uint16_t Stacks = 0;

  Extra::Figures Extras{};
  uint64_t TimedCalls = 0;
  /// Time known to be this node's own.
  uint64_t ExactNs = 0;
  /// Time that samples divide between this node and its counted callees.
  uint64_t SharedNs = 0;

  /// The latest run of timed calls, which decides whether to keep timing.
  uint64_t WindowStartNs = 0;
  uint64_t WindowBusyNs = 0;
  uint64_t EnteredNs = 0;
  uint32_t WindowBriefCalls = 0;
  /// The tree's count of timed calls, when the latest of these began.
  uint32_t EnteredAfter = 0;

private:
  void resize(uint64_t Size);

  uint32_t ChildCount = 0;
  /// `children` is the last of these: a hash table with linear probing, whose
  /// first probe is the inline fast path. Earlier ones stay, because a signal
  /// handler may resize the table under an interrupted probe.
  std::vector<std::unique_ptr<jitscope_node *[]>> Tables;
};

} // namespace jitscope::runtime

#endif
