//===- Counters.cpp - A thread's counters of blocks, lines and calls ------===//

#include "runtime/process/Calls.h"
#include "runtime/process/Process.h"
#include "runtime/process/RuntimeScope.h"

#include <span>

namespace jitscope::runtime {

/// Takes the counts of a lost call, so that generated code has no failure
/// branch. It is never read, and costs no memory until it is written.
static uint64_t Discarded[JITSCOPE_MAX_BLOCKS];

/// The caller holds the process's mutex.
static void addBlocks(const jitscope_blocks &Described) {
  Process &Shared = Process::get();
  if (Shared.Blocks.contains(Described.id))
    return;
  ControlFlow Copy{.Function = Shared.Functions.intern(*Described.function)};
  for (const jitscope_block &B : std::span(Described.blocks, Described.count))
    Copy.Blocks.push_back({copyOrEmpty(B.name), copyOrEmpty(B.file), B.line});
  Shared.Blocks.emplace(Described.id, std::move(Copy));
}

static uint64_t *addCounters(Thread &Self, const jitscope_blocks &Described) {
  std::scoped_lock Lock(Process::get().Mutex);
  addBlocks(Described);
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

static Tally::Row makeRow(Thread &Self, const jitscope_tally_row &Described,
                          std::span<const Tally::Row> Earlier,
                          const void *Code) {
  Tally::Row Row{Described};
  Row.subject = nullptr;
  if (Row.isOfBlocks()) {
    const auto &Blocks =
        *static_cast<const jitscope_blocks *>(Described.subject);
    addBlocks(Blocks);
    Row.BlocksId = Blocks.id;
  } else if (Node *Caller = Row.caller ? Earlier[Row.caller - 1].Callee
                                       : &Self.Tree.getCurrent()) {
    Caller = &Caller->getTarget();
    Process &Shared = Process::get();
    const auto &Function =
        *static_cast<const jitscope_function *>(Described.subject);
    Row.Callee = Caller->findChild(Function.id);
    if (!Row.Callee)
      Row.Callee = Shared.addCallee(Self.Tree, *Caller, Function);
    Row.IsVisible = Row.Callee && Shared.BriefCalls &&
                    Shared.BriefCalls->canSee(Function, Code);
  }
  return Row;
}

static uint64_t *addTally(Thread &Self, const jitscope_tally &Described,
                          const void *Code) {
  std::scoped_lock Lock(Process::get().Mutex);
  Node &Current = Self.Tree.getCurrent();
  std::vector<Tally::Row> Rows;
  for (const jitscope_tally_row &Each :
       std::span(Described.rows, Described.row_count))
    Rows.push_back(makeRow(Self, Each, Rows, Code));
  return Self.Tallied.add(Current, Described, std::move(Rows)).Counters.data();
}

static uint64_t *loseTally() {
  LostCalls.fetch_add(1, std::memory_order_relaxed);
  return Discarded;
}

uint64_t *findTally(const jitscope_tally *Described,
                    const void *Code) noexcept {
  RuntimeScope Scope;
  try {
    if (!Scope.isNested()) {
      Thread &Self =
          Locals.Recorded ? *Locals.Recorded : Process::get().getThisThread();
      Self.Tree.leaveForeignNode();
      const Node *Known = Self.Tree.getCurrent().findChild(Described->id);
      return Known ? Known->counters : addTally(Self, *Described, Code);
    }
  } catch (const std::exception &) {
    return loseTally();
  }
  return loseTally();
}

} // namespace jitscope::runtime
