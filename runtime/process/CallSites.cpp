//===- CallSites.cpp - Where Python has called jitted code ----------------===//

#include "runtime/process/CallSites.h"

#include <algorithm>
#include <utility>

namespace jitscope::runtime {

std::optional<Sighting> SiteQuestion::ask() {
  uint64_t Answer = State.exchange(Asked);
  std::optional<Sighting> Taken = std::exchange(Unanswered, std::nullopt);
  if (!Taken || Answer >> 32 != Taken->Node)
    return std::nullopt;
  Taken->Frame = uint32_t(Answer);
  return Taken;
}

void SiteQuestion::answer(const Node &Counted, uint32_t Frame) {
  uint64_t Expected = Asked;
  State.compare_exchange_strong(Expected,
                                (uint64_t(Counted.Index) << 32) | Frame);
}

void ImportedSites::note(uint64_t Now, uint32_t Frame) {
  constexpr size_t MaxRuns = 1 << 20;
  if (!Runs.empty() && Runs.back().Frame == Frame) {
    Runs.back().LastNs = Now;
    return;
  }
  if (Runs.size() >= MaxRuns)
    Runs.pop_front();
  Runs.push_back({Now, Now, Frame});
}

uint32_t ImportedSites::find(uint64_t StartNs, uint64_t EndNs) const {
  // The last, as a call may make others while its function is being traced.
  auto After = std::ranges::upper_bound(Runs, EndNs, {}, &Run::FirstNs);
  return After != Runs.begin() && std::prev(After)->LastNs >= StartNs
             ? std::prev(After)->Frame
             : NoFrame;
}

} // namespace jitscope::runtime
