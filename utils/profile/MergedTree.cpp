//===- MergedTree.cpp - The call tree that reports show -------------------===//

#include "profile/MergedTree.h"
#include "profile/SelfTime.h"

#include "absl/container/flat_hash_map.h"

namespace jitscope {

namespace {
class TreeMerger {
public:
  TreeMerger(const Profile &P, const Catalog &Subjects)
      : P(P), Subjects(Subjects), Signatures(P, Grouping::BySignature) {}

  void add(const Thread &T);
  std::vector<Branch> finish();

private:
  using Place = std::optional<size_t>;

  size_t findBranch(Place Parent, size_t Subject);
  void addCalls(Branch &B, const Node &Callee, const Node &Caller) const;
  void markSampled(Place From, size_t To);

  const Profile &P;
  const Catalog &Subjects;
  Catalog Signatures;
  std::vector<Branch> Branches;
  /// By the parent's index plus one, and the subject.
  absl::flat_hash_map<std::pair<size_t, size_t>, size_t> Children;
};
} // namespace

size_t TreeMerger::findBranch(Place Parent, size_t Subject) {
  if (Parent && Branches[*Parent].Subject == Subject)
    return *Parent;
  auto [Found, IsNew] = Children.try_emplace(
      {Parent ? *Parent + 1 : 0, Subject}, Branches.size());
  if (IsNew)
    Branches.push_back({Figures(), Parent, Subject});
  return Found->second;
}

void TreeMerger::addCalls(Branch &B, const Node &Callee,
                          const Node &Caller) const {
  size_t Signature = Signatures.getSubjectOf(Callee.Function);
  Role Kind = P.Functions[Callee.Function].Kind;
  if (Kind == Role::Loop) {
    // Only the body's own probe can tell how often the loop called it.
    if (!Signatures.getSubjects()[Signature].Skipped.empty())
      B.CallsAreComplete = false;
    return;
  }
  // An entry wrapper has counted this call already. Its count is the one to
  // trust, since the optimiser drops the call to a body that does nothing.
  if (Kind == Role::Body && Caller.Parent &&
      P.Functions[Caller.Function].Kind == Role::Entry &&
      Signatures.getSubjectOf(Caller.Function) == Signature)
    return;
  B.Calls += Callee.Calls;
}

/// No clock was read on some calls from \p From to \p To, so samples decide how
/// much time lies on either side of that edge.
void TreeMerger::markSampled(Place From, size_t To) {
  if (From == To)
    return;
  Branches[To].SelfIsEstimated = true;
  if (From)
    Branches[*From].SelfIsEstimated = true;
  if (Branches[To].Parent == From) {
    Branches[To].TotalIsEstimated = true;
    return;
  }
  // A recursive call leaves each subtree on its way up.
  for (Place Left = From; Left && Left != To; Left = Branches[*Left].Parent)
    Branches[*Left].TotalIsEstimated = true;
}

void TreeMerger::add(const Thread &T) {
  std::vector<uint64_t> SelfNs = computeSelfTimes(T);
  std::vector<Place> BranchOf(T.Nodes.size());
  for (size_t I = 0; I < T.Nodes.size(); ++I) {
    const Node &N = T.Nodes[I];
    if (!N.Parent)
      continue;
    Place Caller = BranchOf[*N.Parent];
    Place Folded = N.Target == I ? std::nullopt : BranchOf[N.Target];
    size_t Own = Folded ? *Folded
                        : findBranch(Caller, Subjects.getSubjectOf(N.Function));
    BranchOf[I] = Own;
    Branches[Own].SelfNs += SelfNs[I];
    addCalls(Branches[Own], N, T.Nodes[*N.Parent]);
    if (N.Calls > N.TimedCalls)
      markSampled(Caller, Own);
  }
  // A counted call that was open all along has samples, but no call to show.
  for (const Sample &S : T.Samples)
    if (Place Sampled = BranchOf[S.Node];
        Sampled && Sampled != BranchOf[S.Owner] && !T.Nodes[S.Node].Calls)
      markSampled(Branches[*Sampled].Parent, *Sampled);
}

std::vector<Branch> TreeMerger::finish() {
  for (size_t I = Branches.size(); I-- > 0;) {
    Branch &B = Branches[I];
    B.TotalNs += B.SelfNs;
    if (B.Parent)
      Branches[*B.Parent].TotalNs += B.TotalNs;
  }
  return std::move(Branches);
}

std::vector<Branch> mergeTrees(const Profile &P, const Catalog &Subjects) {
  TreeMerger Merger(P, Subjects);
  for (const Thread &T : P.Threads)
    Merger.add(T);
  return Merger.finish();
}

} // namespace jitscope
