//===- OutsideJit.cpp - JAX's operations, dispatched one by one -----------===//

#include "findings/Rules.h"
#include "findings/causes/Packages.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

namespace {
struct Operations {
  uint64_t Calls = 0;
  uint64_t WorkNs = 0;
  uint64_t DispatchNs = 0;
};
} // namespace

/// Outside jit, each operation is a program of JAX's own.
static bool isOperation(const Function &F) {
  return F.Kind == Role::Program &&
         (F.File.empty() || findPackage(F.File) == "jax");
}

/// The innermost frame of the user's on the stack that made the calls.
static const Frame *findCaller(const Profile &P, const Node &N) {
  for (std::optional<size_t> At = N.Extras->Site; At; At = P.Frames[*At].Parent)
    if (P.Functions[P.Frames[*At].Function].Kind == Role::Python)
      return &P.Frames[*At];
  return nullptr;
}

Findings findOutsideJit(Analysis &A) {
  const Profile &P = A.getProfile();
  const std::vector<PlacedNode> &Forest = A.getForest();
  std::vector<uint64_t> TotalNs(Forest.size());
  // By the calling function, and then by its line.
  std::map<const Function *, std::map<uint64_t, Operations>> Callers;
  for (size_t I = Forest.size(); I-- > 0;) {
    const PlacedNode &N = Forest[I];
    TotalNs[I] += N.SelfNs;
    if (N.Parent)
      TotalNs[*N.Parent] += TotalNs[I];
    if (const Frame *Caller =
            N.IsFunction && isOperation(P.Functions[N.Function])
                ? findCaller(P, *N.Source)
                : nullptr) {
      Operations &Line = Callers[&P.Functions[Caller->Function]][Caller->Line];
      Line.Calls += N.Source->Calls;
      Line.WorkNs += TotalNs[I];
      Line.DispatchNs += N.Source->Extras->DispatchNs;
    }
  }

  Findings Found;
  for (const auto &[Caller, Lines] : Callers) {
    Operations All;
    uint64_t Busiest = Lines.begin()->first;
    for (const auto &[Number, Line] : Lines) {
      All = {All.Calls + Line.Calls, All.WorkNs + Line.WorkNs,
             All.DispatchNs + Line.DispatchNs};
      if (Line.Calls > Lines.at(Busiest).Calls)
        Busiest = Number;
    }
    if (All.Calls >= 1000 &&
        All.DispatchNs >=
            std::max({All.WorkNs / 2, A.getWallTime().WallNs / 200,
                      5 * Millisecond}))
      Found.push_back(
          {.Name = Caller->Name,
           .CostNs = All.DispatchNs,
           .Problem = absl::StrCat(
               shortenName(Caller->Name), ", line ", Busiest, ", ran ",
               formatCount(All.Calls),
               " operations outside jit: ", formatDuration(All.DispatchNs),
               " of dispatch for ", formatDuration(All.WorkNs), " of work"),
           .Advice = "Put the body of the loop under jax.jit, or the whole "
                     "loop, with lax.scan or lax.fori_loop.",
           .File = Caller->File,
           .Line = Busiest});
  }
  return Found;
}

} // namespace jitscope
