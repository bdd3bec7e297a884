//===- CompileLog.cpp - One thread's nested compilations ------------------===//

#include "runtime/tree/CompileLog.h"

#include <algorithm>

namespace jitscope::runtime {

void CompileLog::chargeOpenPhase(uint64_t Now) {
  uint64_t CompilingNs = Tree.getCompilingNs(Now);
  if (isCompiling())
    Compilations[Open.back().Index].Phases[Open.back().Phase].SelfNs +=
        CompilingNs - ChargedNs;
  ChargedNs = CompilingNs;
  ChangedAtNs = Now;
}

static std::optional<uint32_t> findOpenRegion(const CallTree &Tree) {
  if (!Tree.owns(Tree.getCurrent()))
    return std::nullopt;
  for (const Node *N = &Tree.getCurrent(); N; N = N->Parent)
    if (N->IsRegion && !N->IsJitted)
      return N->Index;
  return std::nullopt;
}

bool CompileLog::hasInterruptedJittedCode() const {
  return std::ranges::any_of(Open, &OpenCompilation::WasInJittedCode);
}

void CompileLog::begin(uint32_t Function, std::string Part, std::string Phase,
                       uint64_t Now, uint32_t Site) {
  chargeOpenPhase(Now);
  // Nothing may fail once the event has been added.
  Open.reserve(Open.size() + 1);
  Compilations.push_back(
      {.Function = Function,
       .Part = std::move(Part),
       .Parent = getOpenIndex(),
       .Site = Site,
       .Region = isCompiling() ? std::nullopt : findOpenRegion(Tree),
       .StartNs = Now,
       .Phases = {{.Name = std::move(Phase)}}});
  Open.push_back({Compilations.size() - 1, 0, Tree.getCurrent().IsJitted,
                  Tree.beginCompiling(Now)});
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

void CompileLog::explain(std::string Cause, std::string CacheReason) {
  Compilation &Innermost = Compilations[Open.back().Index];
  Innermost.Cause = std::move(Cause);
  Innermost.CacheReason = std::move(CacheReason);
}

void CompileLog::addUse(Compilation::Use Added) {
  std::vector<Compilation::Use> &Uses = Compilations[Open.back().Index].Uses;
  if (std::ranges::find(Uses, Added) == Uses.end())
    Uses.push_back(Added);
}

void CompileLog::end(Compilation::Outcome Result, uint64_t Now) {
  chargeOpenPhase(Now);
  Tree.restorePosition(Open.back().Interrupted, Now);
  Compilations[Open.back().Index].Result = std::move(Result);
  Compilations[Open.back().Index].EndNs = Now;
  LastEnded = Open.back().Index;
  Open.pop_back();
}

bool CompileLog::resume(uint32_t Function, std::string Part, std::string Phase,
                        uint64_t Now) {
  if (!LastEnded || Compilations[*LastEnded].Function != Function ||
      Compilations[*LastEnded].Parent != getOpenIndex())
    return false;
  size_t Index = *LastEnded;
  chargeOpenPhase(Now);
  Open.reserve(Open.size() + 1);
  Open.push_back(
      {Index, 0, Tree.getCurrent().IsJitted, Tree.beginCompiling(Now)});
  Compilations[Index].Part = std::move(Part);
  Compilations[Index].Result.reset();
  LastEnded.reset();
  setPhase(std::move(Phase), Now);
  return true;
}

std::pair<std::string, uint64_t> CompileLog::getOpenPhase() const {
  return {Compilations[Open.back().Index].Phases[Open.back().Phase].Name,
          ChangedAtNs};
}

} // namespace jitscope::runtime
