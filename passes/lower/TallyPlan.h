//===- TallyPlan.h - The counters that a function needs ---------*- C++ -*-===//

#ifndef JITSCOPE_LOWER_TALLYPLAN_H
#define JITSCOPE_LOWER_TALLYPLAN_H

#include "lower/InlinedCalls.h"
#include "support/Tally.h"

#include "llvm/ADT/SetVector.h"

namespace jitscope {

/// A function's tally, and the probes that it stands in for.
class TallyPlan {
public:
  TallyPlan(llvm::Function &F, const InlinedCalls &Found);

  bool isUseful() const;

  /// The exit probes that end the calls of Entries. Returns nothing if a token
  /// goes anywhere else, where 0 would do harm.
  std::optional<llvm::SetVector<llvm::CallInst *>> findExits() const;

  /// Whether \p Row is one of \p Callers, or lies under one.
  bool isUnder(uint32_t Row, llvm::ArrayRef<uint32_t> Callers) const;

  using Use = std::pair<llvm::CallInst *, uint32_t>;

  Tally Table;
  /// The entry probes of leaves, each with the index of its row.
  llvm::SmallVector<Use> Entries;
  /// These three have the index of a counter. They are calls of
  /// __jitscope_add_calls, of __jitscope_count and of __jitscope_counters.
  llvm::SmallVector<Use> Additions;
  llvm::SmallVector<Use> Counts;
  llvm::SmallVector<Use> Blocks;
  /// The calls of the last two that the counters above stand in for.
  llvm::SetVector<llvm::CallInst *> Spare;

private:
  void addCounts(llvm::CallInst &Count, uint32_t Caller);
  void addGroup(llvm::ArrayRef<llvm::CallInst *> Group);

  /// The calls of __jitscope_counters whose users each name one block.
  llvm::SmallSetVector<llvm::CallInst *, 4> PlainCounters;

  /// By the caller's row and the descriptor.
  llvm::DenseMap<std::pair<uint32_t, llvm::Value *>, uint32_t> KnownCounters;
};

} // namespace jitscope

#endif
