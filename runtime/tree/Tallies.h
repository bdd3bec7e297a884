//===- Tallies.h - Calls that are counted without a probe -------*- C++ -*-===//
//
// probes.h says what a tally is. Its counters stay apart from the nodes, so
// that generated code needs one pointer for them all. A snapshot adds them in.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_TALLIES_H
#define JITSCOPE_RUNTIME_TALLIES_H

#include "runtime/tree/Node.h"

#include <deque>
#include <map>

namespace jitscope::runtime {

struct Tally {
  struct Row : jitscope_tally_row {
    bool isOfBlocks() const {
      return kind == JITSCOPE_ROW_BLOCKS || kind == JITSCOPE_ROW_BLOCK;
    }

    /// Null for blocks, and past a limit of the tree.
    Node *Callee = nullptr;
    uint64_t BlocksId = 0;
    /// Whether the program counter can show it and its callees running.
    bool IsVisible = false;
  };

  Tally(Node &Caller, uint64_t Id) : Entry(&Caller, Id) {}

  /// How often the row's function was called, or its block entered.
  uint64_t getCount(const Row &Counted, size_t Block = 0) const;

  /// Stands for it in its caller's table of children, and is in no tree.
  Node Entry;
  std::vector<Row> Rows;
  std::vector<uint64_t> Counters;
};

/// One thread's tallies. Callers hold the process's mutex.
class Tallies {
public:
  /// The descriptor's rows are in \p Rows, with their nodes.
  Tally &add(Node &Caller, const jitscope_tally &Described,
             std::vector<Tally::Row> Rows);

  /// Has each tally count the calls of \p Brief from now on, if it can.
  void turnOn(const Node &Brief);

  const std::deque<Tally> &getAll() const { return All; }

private:
  std::deque<Tally> All;
  /// The rows that are still off, by their nodes.
  std::multimap<const Node *, std::pair<Tally *, size_t>> Waiting;
};

} // namespace jitscope::runtime

#endif
