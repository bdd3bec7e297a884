//===- Measures.cpp - Which figures were measured for a function ----------===//

#include "analysis/tree/Measures.h"

#include "absl/strings/str_split.h"

namespace jitscope {

namespace {
/// What a process's own record does not say, and the rest of its records show.
struct Traces {
  bool Allocations = false;
  bool Dispatch = false;
  bool XlaDispatch = false;
  bool GilWaits = false;
  bool Blocks = false;
};
} // namespace

static std::vector<Traces> findTraces(const Profile &P) {
  std::vector<Traces> All(P.Processes.size());
  for (const Block &B : P.Blocks)
    All[B.Process].Blocks = true;
  for (const Thread &T : P.Threads)
    for (const Node &N : T.Nodes) {
      if (!N.Parent)
        continue;
      Traces &Found = All[T.Process];
      Role Kind = P.Functions[N.Function].Kind;
      Found.Allocations |= N.Extras->Allocations > 0;
      Found.GilWaits |= Kind == Role::GilWait;
      (hasTrait(Kind, RoleInfo::Imported) ? Found.XlaDispatch
                                          : Found.Dispatch) |=
          N.Extras->DispatchNs > 0;
    }
  for (size_t I = 0; I < All.size(); ++I) {
    const Process &Each = P.Processes[I];
    All[I].Allocations |= Each.Properties.contains("allocations");
    // Other hosts need not say which of their calls take the lock.
    All[I].GilWaits |= Each.TimedGilWaits && Each.IsPython;
    for (absl::string_view Option :
         absl::StrSplit(Each.getProperty("options"), ';'))
      All[I].Blocks |= Option == "blocks";
  }
  return All;
}

static Measures describe(const Function &F, const Process &Owner,
                         const Traces &Found) {
  bool IsXla = hasTrait(F.Kind, RoleInfo::Imported);
  Measures Result;
  Result.add(Measure::Allocations, Found.Allocations);
  Result.add(Measure::LiveMemory,
             Owner.getProperty("live_memory") == "counted" && !IsXla);
  // JAX's dispatch is always timed, which says nothing of Numba's.
  Result.add(Measure::Dispatch,
             Found.Dispatch ||
                 (Found.XlaDispatch && (IsXla || F.Kind == Role::Region)));
  Result.add(Measure::GilWaits, Found.GilWaits && !IsXla);
  Result.add(Measure::ProbeCosts, Owner.Costs.TimedPs > 0);
  Result.add(Measure::LineTimes, Owner.SampledLines);
  Result.add(Measure::LineCounts, Owner.CountedLines);
  Result.add(Measure::Blocks, Found.Blocks);
  Result.add(Measure::Timeline, Owner.TimelineBytes > 0);
  return Result;
}

std::vector<Measures> computeMeasures(const Profile &P,
                                      const Catalog &Subjects) {
  std::vector<bool> HasNode(P.Functions.size());
  for (const Thread &T : P.Threads)
    for (const Node &N : T.Nodes)
      if (N.Parent)
        HasNode[N.Function] = true;

  std::vector<Traces> Found = findTraces(P);
  std::vector<Measures> WhereRun(Subjects.getSubjects().size());
  std::vector<Measures> WhereKnown(WhereRun.size());
  for (size_t I = 0; I < P.Functions.size(); ++I) {
    const Function &F = P.Functions[I];
    bool MayHaveRun = HasNode[I] || !F.Skipped.empty();
    (MayHaveRun ? WhereRun : WhereKnown)[Subjects.getSubjectOf(I)] |=
        describe(F, P.Processes[F.Process], Found[F.Process]);
  }
  for (size_t I = 0; I < WhereRun.size(); ++I)
    if (WhereRun[I].isEmpty())
      WhereRun[I] = WhereKnown[I];
  return WhereRun;
}

} // namespace jitscope
