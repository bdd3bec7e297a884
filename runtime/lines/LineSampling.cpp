//===- LineSampling.cpp - The sampler's work for source lines -------------===//

#include "runtime/lines/LineSampling.h"
#include "runtime/process/Process.h"

namespace jitscope::runtime {

static void collect(Process &Shared, Thread &Sampled) {
  while (std::optional<CpuSample> Sample = Sampled.getTimer()->take()) {
    const auto &Current = *static_cast<const Node *>(Sample->Current);
    if (!Sampled.Tree.owns(Current))
      continue;
    const Node *Holder = &Current;
    while (Holder->IsRegion)
      Holder = Holder->Parent;
    const Function *Running =
        Holder->Parent ? &Shared.Functions.getAll()[Holder->Function] : nullptr;
    if (std::optional<uint32_t> Place = Shared.Code.locate(
            {Sample->Addresses.data(), Sample->Count}, Running))
      Sampled.LineSamples[{Current.Index, *Place}].add(Sample->WeightNs);
  }
}

void sampleLines(Process &Shared) {
  std::optional<int> Signal;
  for (Thread *Live : Shared.LiveThreads) {
    // Until then the program is spared our handler, and may set up its own.
    if (!Live->getTimer() && !Live->Tree.hasCalls())
      continue;
    if (!Signal)
      Signal = claimSignal();
    Shared.LineSamplingFailures += !Live->addTimer().start(*Signal);
    collect(Shared, *Live);
  }
}

void stopSamplingLines(Process &Shared, Thread &Sampled) {
  if (CpuTimer *Timer = Sampled.getTimer()) {
    Timer->stop();
    try {
      collect(Shared, Sampled);
    } catch (const std::bad_alloc &) {
      ++Shared.LineSamplingFailures;
    }
  }
}

} // namespace jitscope::runtime
