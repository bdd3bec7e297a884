//===- AllocationInLoop.cpp - Memory taken in each iteration --------------===//

#include "findings/causes/LoopCauses.h"
#include "findings/causes/WorkShares.h"
#include "schema/Obstacles.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

static uint64_t getCostNs(const WorkTimes &MadeOf) {
  // An array that is made in a loop has its references counted there too.
  uint64_t Ns = MadeOf.getNs(Work::Allocation);
  return Ns + std::min(MadeOf.getNs(Work::Refcounts), 2 * Ns);
}

static Finding report(const std::string &Name, const Position &At, uint64_t Ns,
                      uint64_t WholeNs, std::string Advice) {
  return {.Name = Name,
          .CostNs = Ns,
          .Problem =
              absl::StrCat("Allocation in a loop in ", shortenName(Name),
                           ", line ", At.second, ": ", formatDuration(Ns),
                           " of its ", formatDuration(WholeNs)),
          .Advice = std::move(Advice),
          .File = At.first,
          .Line = At.second};
}

static bool isLargePart(Analysis &A, uint64_t Ns, uint64_t WholeNs) {
  return isWorthReporting(A, Ns) && Ns >= WholeNs / 100 * 15;
}

/// Freeing takes time too, and often on another line. So the IR's word counts
/// first, where it shows the request.
static Obstacle findRequest(const SourceLoop &Loop) {
  std::vector<Obstacle> Requests;
  for (const LoopVersion &Version : Loop.Versions)
    for (const Obstacle &Each : Version.Compiled->Obstacles)
      if (Each.Kind == obstacle::Allocation && Each.Line)
        Requests.push_back(Each);
  if (Requests.empty())
    for (const auto &[At, MadeOf] : Loop.Lines)
      Requests.push_back({.File = At.first,
                          .Line = At.second,
                          .Within = Loop.describe().Name});
  return std::ranges::max(Requests, {}, [&](const Obstacle &Each) {
    auto Found = Loop.Lines.find({Each.File, Each.Line});
    return Found == Loop.Lines.end() ? 0
                                     : Found->second.getNs(Work::Allocation);
  });
}

/// A function that allocates once, and that a loop calls.
static void addCallees(Analysis &A, Findings &Found) {
  std::map<std::string, const SourceLoop *> Callers;
  std::set<Position> InLoops;
  for (const SourceLoop &Loop : A.getLoops()) {
    for (const auto &[At, MadeOf] : Loop.Lines)
      if (MadeOf.getNs(Work::Allocation))
        InLoops.insert(At);
    for (const LoopVersion &Version : Loop.Versions)
      for (const Obstacle &Each : Version.Compiled->Obstacles)
        if (Each.Kind == obstacle::NotInlined)
          Callers.try_emplace(Each.Name, &Loop);
  }
  if (Callers.empty())
    return;

  for (const WorkShare &Share : findWorkShares(A, Work::Allocation, 10)) {
    auto Caller = Callers.find(Share.Function->Name);
    Position At(Share.Function->File, Share.Line);
    if (Caller != Callers.end() && !InLoops.contains(At) &&
        isLargePart(A, getCostNs(Share.MadeOf), Share.WholeNs))
      Found.push_back(report(
          Share.Function->Name, At, getCostNs(Share.MadeOf), Share.WholeNs,
          absl::StrCat("The loop on line ", Caller->second->describe().Line,
                       " of ", shortenName(Caller->second->describe().Name),
                       " calls this function. Allocate once before that loop, "
                       "and pass the memory in.")));
  }
}

Findings findAllocationInLoop(Analysis &A) {
  Findings Found;
  // Each signature has a loop of its own, and one finding is enough for all.
  std::set<Position> Reported;
  for (const SourceLoop &Loop : A.getLoops()) {
    uint64_t Ns = getCostNs(Loop.MadeOf);
    if (!isLargePart(A, Ns, Loop.TotalNs))
      continue;
    Obstacle Request = findRequest(Loop);
    if (!Reported.emplace(Request.File, Request.Line).second)
      continue;
    Found.push_back(
        report(Request.Within, {Request.File, Request.Line}, Ns, Loop.TotalNs,
               Loop.IsPython
                   ? "This line makes a new array, list or string each time. "
                     "Make it once before the loop and fill it in place, or "
                     "write the array expression as a loop over its elements."
                   : "Allocate once before the loop, and use that memory in "
                     "each iteration."));
  }
  addCallees(A, Found);
  return Found;
}

} // namespace jitscope
