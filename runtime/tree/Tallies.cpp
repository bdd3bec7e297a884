//===- Tallies.cpp - Calls that are counted without a probe ---------------===//

#include "runtime/tree/Tallies.h"
#include "runtime/support/SingleWriter.h"

#include <ranges>

namespace jitscope::runtime {

uint64_t Tally::getCount(const Row &Counted, size_t Block) const {
  uint64_t Steps = observe(Counters[Counted.counter + Block]);
  return (Steps & ~JITSCOPE_TALLY_ON) * Counted.times;
}

/// Its callees go with it: their probes would not find it in the slot.
static void turnOnRow(Tally &Owner, size_t First) {
  std::vector<bool> IsWithin(Owner.Rows.size());
  for (size_t I = First; I < Owner.Rows.size(); ++I) {
    const Tally::Row &Row = Owner.Rows[I];
    IsWithin[I] = Row.kind == JITSCOPE_ROW_LEAF &&
                  (I == First || (Row.caller && IsWithin[Row.caller - 1]));
    if (!IsWithin[I])
      continue;
    Row.Callee->IsBrief = true;
    uint64_t &Counter = Owner.Counters[Row.counter];
    publish(Counter, Counter | JITSCOPE_TALLY_ON);
  }
}

Tally &Tallies::add(Node &Caller, const jitscope_tally &Described,
                    std::vector<Tally::Row> Rows) {
  for (const Tally::Row &Row : std::views::reverse(Rows))
    if (Row.kind == JITSCOPE_ROW_LEAF && !Row.IsVisible && Row.caller)
      Rows[Row.caller - 1].IsVisible = false;

  std::vector<uint64_t> Counters(Described.counter_count);
  Tally &Added = All.emplace_back(Caller, Described.id);
  Added.Rows = std::move(Rows);
  Added.Counters = std::move(Counters);
  Added.Entry.counters = Added.Counters.data();
  for (size_t I = 0; I < Added.Rows.size(); ++I) {
    const Tally::Row &Row = Added.Rows[I];
    if (Row.kind != JITSCOPE_ROW_LEAF || !Row.IsVisible)
      continue;
    if (Row.Callee->IsBrief && Row.Callee->isCounted())
      turnOnRow(Added, I);
    else
      Waiting.emplace(Row.Callee, std::pair(&Added, I));
  }
  Caller.addChild(Added.Entry);
  Caller.countInline(Added.Entry);
  return Added;
}

void Tallies::turnOn(const Node &Brief) {
  auto [First, Last] = Waiting.equal_range(&Brief);
  for (auto [Owner, Row] :
       std::ranges::subrange(First, Last) | std::views::values)
    turnOnRow(*Owner, Row);
  Waiting.erase(First, Last);
}

} // namespace jitscope::runtime
