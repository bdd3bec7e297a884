//===- CompileLog.cpp - One thread's nested compilations ------------------===//

#include "runtime/CompileLog.h"

#include <algorithm>

namespace jitscope::runtime {

void CompileLog::chargeOpenPhase(uint64_t Now) {
  uint64_t CompilingNs = Tree.getCompilingNs(Now);
  if (isCompiling())
    Compilations[Open.back().Index].Phases[Open.back().Phase].SelfNs +=
        CompilingNs - ChargedNs;
  ChargedNs = CompilingNs;
}

void CompileLog::begin(uint32_t Function, std::string Part, std::string Phase,
                       uint64_t Now) {
  chargeOpenPhase(Now);
  // Nothing may fail once the event has been added.
  Open.reserve(Open.size() + 1);
  Compilations.push_back({.Function = Function,
                          .Part = std::move(Part),
                          .Parent = isCompiling()
                                        ? std::optional(Open.back().Index)
                                        : std::nullopt,
                          .StartNs = Now,
                          .Phases = {{.Name = std::move(Phase)}}});
  Open.push_back({Compilations.size() - 1, 0, Tree.beginCompiling(Now)});
}

void CompileLog::setPhase(std::string Name, uint64_t Now) {
  chargeOpenPhase(Now);
  auto &Phases = Compilations[Open.back().Index].Phases;
  size_t Phase = std::ranges::find(Phases, Name, &Compilation::Phase::Name) -
                 Phases.begin();
  if (Phase == Phases.size())
    Phases.push_back({.Name = std::move(Name)});
  Open.back().Phase = Phase;
}

void CompileLog::end(Compilation::Outcome Result, uint64_t Now) {
  chargeOpenPhase(Now);
  Tree.restorePosition(Open.back().Interrupted, Now);
  Compilations[Open.back().Index].Result = std::move(Result);
  Open.pop_back();
}

} // namespace jitscope::runtime
