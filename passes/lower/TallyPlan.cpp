//===- TallyPlan.cpp - The counters that a function needs -----------------===//

#include "lower/TallyPlan.h"
#include "lower/CountGroups.h"
#include "support/ProbeCalls.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

void TallyPlan::addCounts(CallInst &Count, uint32_t Caller) {
  auto *Descriptor = cast<Constant>(Count.getArgOperand(0));
  bool IsOfBlocks = isProbeCall(Count, Probe::Counters);
  if (IsOfBlocks && all_of(Count.users(), [](const User *U) {
        return isProbeCall(*U, Probe::Count) &&
               isa<ConstantInt>(U->getOperand(1));
      })) {
    PlainCounters.insert(&Count);
    return;
  }
  auto [Known, IsNew] = KnownCounters.try_emplace(
      {IsOfBlocks ? 0 : Caller, Descriptor}, Table.CounterCount);
  (IsOfBlocks ? Blocks : Additions).emplace_back(&Count, Known->second);
  if (!IsNew)
    return;
  if (IsOfBlocks) {
    Table.Rows.push_back({Descriptor, JITSCOPE_ROW_BLOCKS, 0, Known->second});
    Table.CounterCount +=
        readField(Descriptor, offsetof(jitscope_blocks, count),
                  Type::getInt64Ty(Count.getContext()))
            ->getZExtValue();
    return;
  }
  uint32_t Earlier = Table.Rows.size();
  for (Tally::Row Row : Tally::read(*Descriptor).value_or(Tally()).Rows) {
    Row.Caller = Row.Caller ? Earlier + Row.Caller : Caller;
    Row.Counter = Table.CounterCount;
    Table.Rows.push_back(Row);
  }
  ++Table.CounterCount;
}

void TallyPlan::addGroup(ArrayRef<CallInst *> Group) {
  bool IsFirst = true;
  for (CallInst *Count : Group) {
    auto *Counters = dyn_cast<CallInst>(Count->getArgOperand(0));
    if (!Counters || !PlainCounters.contains(Counters))
      continue;
    if (std::exchange(IsFirst, false))
      Counts.emplace_back(Count, Table.CounterCount++);
    else
      Spare.insert(Count);
    Table.Rows.push_back(
        {cast<Constant>(Counters->getArgOperand(0)), JITSCOPE_ROW_BLOCK,
         uint32_t(cast<ConstantInt>(Count->getArgOperand(1))->getZExtValue()),
         Table.CounterCount - 1});
  }
}

TallyPlan::TallyPlan(Function &F, const InlinedCalls &Found) {
  SmallVector<uint32_t> RowOf(Found.Calls.size());
  for (auto [Index, Each] : enumerate(Found.Calls)) {
    if (Each.IsUnplaced)
      continue;
    if (Index) {
      Table.Rows.push_back(
          {Each.Descriptor,
           Each.IsLeaf ? JITSCOPE_ROW_LEAF : JITSCOPE_ROW_CALLER,
           RowOf[Each.Caller], Table.CounterCount});
      RowOf[Index] = Table.Rows.size();
    }
    if (Index && Each.IsLeaf) {
      for (CallInst *Enter : Each.Entries)
        Entries.emplace_back(Enter, RowOf[Index] - 1);
      ++Table.CounterCount;
    }
    for (CallInst *Count : Each.Counts)
      addCounts(*Count, RowOf[Index]);
  }
  if (!PlainCounters.empty())
    for (const CountGroup &Group : groupCounts(F))
      addGroup(Group);
  Spare.set_union(PlainCounters);
}

bool TallyPlan::isUseful() const {
  // A node finds the counters of its own blocks more quickly than a tally.
  return findExits() && Table.CounterCount <= JITSCOPE_MAX_BLOCKS &&
         (!Entries.empty() || !Additions.empty() ||
          Blocks.size() + PlainCounters.size() > 1 || Spare.size() > 3);
}

std::optional<SetVector<CallInst *>> TallyPlan::findExits() const {
  SetVector<CallInst *> Exits;
  SetVector<Instruction *> Tokens;
  for (auto [Enter, Row] : Entries)
    Tokens.insert(Enter);
  for (size_t I = 0; I < Tokens.size(); ++I)
    for (User *U : Tokens[I]->users()) {
      if (isProbeCall(*U, Probe::Exit))
        Exits.insert(cast<CallInst>(U));
      else if (isa<PHINode, SelectInst>(U))
        Tokens.insert(cast<Instruction>(U));
      else
        return std::nullopt;
    }
  return Exits;
}

bool TallyPlan::isUnder(uint32_t Row, ArrayRef<uint32_t> Callers) const {
  for (uint32_t Next = Row + 1; Next; Next = Table.Rows[Next - 1].Caller)
    if (is_contained(Callers, Next - 1))
      return true;
  return false;
}

} // namespace jitscope
