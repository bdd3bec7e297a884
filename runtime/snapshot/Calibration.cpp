//===- Calibration.cpp - What probes cost on this machine -----------------===//

#include "runtime/snapshot/Calibration.h"
#include "runtime/os/Clock.h"
#include "runtime/os/ThreadClock.h"
#include "runtime/support/Arithmetic.h"
#include "runtime/tree/CallTree.h"
#include "runtime/tree/FastPath.h"

#include <algorithm>
#include <array>

namespace jitscope::runtime {

/// The median of several batches, since the first is cold and any may be
/// interrupted.
template <typename ProbeT>
static uint64_t measurePs(uint64_t Repeats, ProbeT Probe) {
  std::array<uint64_t, 7> BatchNs{};
  for (uint64_t &Ns : BatchNs) {
    uint64_t StartNs = now();
    for (uint64_t I = 0; I < Repeats; ++I)
      Probe();
    Ns = now() - StartNs;
  }
  std::ranges::sort(BatchNs);
  return 1000 * BatchNs[BatchNs.size() / 2] / Repeats;
}

static constexpr uint64_t Id = 0x9E3779B97F4A7C15;

/// Like the real slot, and unlike the stack, which processors treat specially.
static thread_local jitscope_node *Slot
    __attribute__((tls_model("initial-exec")));

static void enterAndExit() { publish(Slot, tryEnterCounted(Slot, Id)); }

template <auto Body> [[gnu::noinline]] static auto call(auto... Arguments) {
  asm volatile("");
  return Body(Arguments...);
}

static void doNothing() {}
static jitscope_node *enterOnly() { return tryEnterCounted(Slot, Id); }
static void exitOnly(jitscope_node *Caller) { publish(Slot, Caller); }

ProbeCosts measureProbeCosts() {
  ThreadClock Clock = ThreadClock::withAnyRate();
  constexpr uint64_t Few = 128;
  constexpr uint64_t Many = 2048;
  CallTree Tree(Slot, Clock.now());
  ProbeCosts Costs;

  Node &Callee = Tree.addCallee(Id, 0);
  Costs.Timed = measurePs(Few, [&] {
    jitscope_token Token =
        Tree.enterTimed(*Tree.getCurrent().findChild(Id), Clock.now());
    Tree.exitTimed(Token, Clock.now());
  });

  Tree.makeCounted(Callee, Clock.now());
  Costs.Counted = measurePs(Many, [] { enterAndExit(); });
  uint64_t CallPs = measurePs(Many, [] { call<doNothing>(); });
  // A function with more to do hides less than an empty one.
  Costs.Called = std::max(
      minusOrZero(measurePs(Many, [] { call<enterAndExit>(); }), CallPs),
      Costs.Counted / 3);
  Costs.Unlowered = measurePs(Many, [] { call<exitOnly>(call<enterOnly>()); });

  Tree.enterCounted(Callee);
  Tree.makeCounted(Tree.addCallee(Id, 0), Clock.now());
  Costs.Recursive = measurePs(Many, [] { enterOnly(); });
  // It makes two of a counted call's three stores. Timing a recursion here
  // would take too long to give a steady figure.
  Costs.SelfRecursive = Costs.Counted * 2 / 3;

  constexpr size_t Blocks = 32;
  // Each block has a counter of its own, so their increments overlap.
  std::vector<uint64_t> Counters(Blocks);
  auto CountAll = [Counts = Counters.data()] {
#pragma GCC unroll 32
    for (size_t I = 0; I < Blocks; ++I)
      increase(Counts[I]);
  };
  Costs.Block = measurePs(Few, CountAll) / Blocks;
  return Costs;
}

} // namespace jitscope::runtime
