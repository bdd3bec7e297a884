//===- Counters.cpp - A thread's counters of blocks and lines -------------===//

#include "runtime/process/Calls.h"
#include "runtime/process/Process.h"
#include "runtime/process/RuntimeScope.h"

#include <span>

namespace jitscope::runtime {

/// Takes the counts of a lost call, so that generated code has no failure
/// branch. It is never read, and costs no memory until it is written.
static uint64_t Discarded[JITSCOPE_MAX_BLOCKS];

static uint64_t *addCounters(Thread &Self, const jitscope_blocks &Described) {
  Process &Shared = Process::get();
  std::scoped_lock Lock(Shared.Mutex);
  if (!Shared.Blocks.contains(Described.id)) {
    ControlFlow Copy{.Function = Shared.Functions.intern(*Described.function)};
    for (const jitscope_block &B : std::span(Described.blocks, Described.count))
      Copy.Blocks.push_back({copyOrEmpty(B.name), copyOrEmpty(B.file), B.line});
    Shared.Blocks.emplace(Described.id, std::move(Copy));
  }
  return Self.Blocks.try_emplace(Described.id, Described.count)
      .first->second.data();
}

static uint64_t *getCounters(Thread &Self, const jitscope_blocks &Described) {
  auto Found = Self.Blocks.find(Described.id);
  uint64_t *Counters = Found == Self.Blocks.end() ? addCounters(Self, Described)
                                                  : Found->second.data();
  // Only once: a probe that a signal interrupted may have checked the id.
  // A table of lines names no id, and the first to ask is the node's own.
  uint64_t Id = Described.function->id;
  if (Node &Current = Self.Tree.getCurrent();
      (Current.Id == Id || !Id) && !Current.blocks_id) {
    publish(Current.counters, Counters);
    publish(Current.blocks_id, Described.id);
  }
  return Counters;
}

uint64_t *findCounters(const jitscope_blocks *Described) noexcept {
  RuntimeScope Scope;
  try {
    // Lines are counted even where no entry probe has run.
    if (!Scope.isNested())
      return getCounters(Process::get().getThisThread(), *Described);
  } catch (const std::exception &) {
    LostCalls.fetch_add(1, std::memory_order_relaxed);
  }
  return Discarded;
}

} // namespace jitscope::runtime
