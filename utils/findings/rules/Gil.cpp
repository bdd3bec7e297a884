//===- Gil.cpp - Threads that take turns ----------------------------------===//

#include "findings/Rules.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

#include <functional>

namespace jitscope {

namespace {
struct CallsFromPython {
  uint64_t Count = 0;
  std::map<const Thread *, uint64_t> NsByThread;
  bool LetsGo = false;
};
} // namespace

/// ctypes lets go of the GIL for a cfunc, and NumPy does for a ufunc.
static bool isCalledWithGil(const Function &F) {
  return F.Kind == Role::Entry && F.Symbol.starts_with("_ZN7cpython");
}

/// By subject.
static std::map<size_t, CallsFromPython> collectCalls(Analysis &A) {
  const std::vector<PlacedNode> &Forest = A.getForest();
  std::vector<uint64_t> TotalNs(Forest.size());
  std::vector<bool> TakesGilBack(Forest.size());
  std::map<size_t, CallsFromPython> Found;
  for (size_t I = Forest.size(); I-- > 0;) {
    const PlacedNode &N = Forest[I];
    TotalNs[I] += N.SelfNs;
    if (N.Parent) {
      TotalNs[*N.Parent] += TotalNs[I];
      TakesGilBack[*N.Parent] =
          TakesGilBack[*N.Parent] || TakesGilBack[I] || N.IsGilWait;
    }
    if (!N.IsFunction || !isCalledWithGil(A.getProfile().Functions[N.Function]))
      continue;
    CallsFromPython &Calls =
        Found[A.getCatalog(Grouping::ByFunction).getSubjectOf(N.Function)];
    Calls.Count += N.Source->Calls;
    Calls.NsByThread[N.Clock] += TotalNs[I];
    Calls.LetsGo |= TakesGilBack[I];
  }
  return Found;
}

using ThreadTime = std::pair<const Thread *const, uint64_t>;

/// Threads that are merely alive together, as in an idle pool, have nothing to
/// gain. One of these has waited for the GIL.
static bool compete(const ThreadTime &One, const ThreadTime &Other) {
  auto [A, B] = std::pair(One.first, Other.first);
  if (A == B || A->Process != B->Process || !A->StartNs || !B->StartNs)
    return false;
  auto GetEnd = [](const Thread *T) {
    return T->EndNs ? T->EndNs : UINT64_MAX;
  };
  uint64_t ShorterNs = std::min(One.second, Other.second);
  // A thread ends a little after it has been joined.
  bool LiveTogether = std::max(A->StartNs, B->StartNs) + (ShorterNs / 2) <
                      std::min(GetEnd(A), GetEnd(B));
  return LiveTogether && A->BlockedNs + B->BlockedNs >= ShorterNs / 5;
}

Findings findGil(Analysis &A) {
  Findings Found;
  for (const auto &[Index, Calls] : collectCalls(A)) {
    auto [Busiest, BusiestNs] =
        *std::ranges::max_element(Calls.NsByThread, {}, &ThreadTime::second);
    // The busiest thread would take as long as now, and the rest run beside it.
    uint64_t Threads = 1, BesideNs = 0, AllNs = 0;
    for (const ThreadTime &Each : Calls.NsByThread) {
      AllNs += Each.second;
      if (Each.first != Busiest &&
          std::ranges::any_of(Calls.NsByThread,
                              std::bind_front(compete, Each))) {
        ++Threads;
        BesideNs += Each.second;
      }
    }
    // Handing the GIL over takes microseconds too.
    if (Calls.LetsGo || AllNs < Calls.Count * 50 * Microsecond ||
        BesideNs < std::max({AllNs / 5, A.getWallTime().WallNs / 500,
                             20 * Millisecond}))
      continue;
    const Subject &S = A.getSubject(Grouping::ByFunction, Index);
    Found.push_back({.Name = S.Name,
                     .CostNs = BesideNs,
                     .Problem = absl::StrCat(
                         Threads, " threads took turns in ",
                         shortenName(S.Name), ", which holds the GIL, for ",
                         formatDuration(BusiestNs + BesideNs)),
                     .Advice = "Give it nogil=True, if its calls do not write "
                               "to the same arrays.",
                     .File = S.File,
                     .Line = S.Line});
  }
  return Found;
}

} // namespace jitscope
