//===- Passes.cpp - Where XLA's compile time went -------------------------===//

#include "runtime/importers/xla/Passes.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>

namespace jitscope::runtime::xla {

std::vector<const Event *> findPasses(const Trace &Events, const Line &Caller,
                                      const Event &Phase) {
  std::vector<const Event *> Passes;
  for (const Line &L : Events.Lines) {
    // Some versions compile on a thread of their own.
    if (&L != &Caller &&
        L.Name.find("CompilerThread") == std::string_view::npos)
      continue;
    auto Next = std::ranges::lower_bound(L.Events, Phase.StartNs, std::less(),
                                         &Event::StartNs);
    for (; Next != L.Events.end() && Next->StartNs < Phase.EndNs; ++Next)
      if (&*Next != &Phase && Next->EndNs > Next->StartNs &&
          Next->EndNs <= Phase.EndNs)
        Passes.push_back(&*Next);
  }
  std::ranges::stable_sort(Passes, std::less(), &Event::StartNs);
  return Passes;
}

std::string getPassName(const Event &Pass) {
  return std::string(Pass.Name.substr(0, Pass.Name.find(" (jit")));
}

std::vector<Compilation::Phase>
sumPasses(const std::vector<const Event *> &Passes) {
  std::map<std::string, uint64_t> SelfNs;
  std::vector<const Event *> Open;
  for (const Event *Pass : Passes) {
    while (!Open.empty() && Open.back()->EndNs < Pass->EndNs)
      Open.pop_back();
    uint64_t Ns = Pass->EndNs - Pass->StartNs;
    SelfNs[getPassName(*Pass)] += Ns;
    if (!Open.empty()) {
      uint64_t &OuterNs = SelfNs[getPassName(*Open.back())];
      OuterNs = minusOrZero(OuterNs, Ns);
    }
    Open.push_back(Pass);
  }

  constexpr size_t Named = 24;
  std::vector<Compilation::Phase> Sums;
  Sums.reserve(SelfNs.size());
  for (const auto &[Name, Ns] : SelfNs)
    Sums.push_back({Name, Ns});
  std::ranges::stable_sort(Sums, std::greater(), &Compilation::Phase::SelfNs);
  if (Sums.size() > Named)
    Sums[Named].Name = "other passes";
  for (; Sums.size() > Named + 1; Sums.pop_back())
    Sums[Named].SelfNs += Sums.back().SelfNs;
  return Sums;
}

} // namespace jitscope::runtime::xla
