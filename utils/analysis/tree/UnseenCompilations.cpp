//===- UnseenCompilations.cpp - Code that was compiled out of sight -------===//

#include "analysis/tree/UnseenCompilations.h"

#include "absl/container/flat_hash_set.h"

#include <tuple>

namespace jitscope {

/// For each function: whether the profile shows that it has machine code.
static std::vector<bool> findCode(const Profile &P,
                                  const std::vector<CompileTime> &Times) {
  std::vector<bool> HasCode(P.Functions.size());
  for (const Thread &T : P.Threads)
    for (const Node &N : T.Nodes)
      if (N.Parent)
        HasCode[N.Function] = true;
  for (const CompileTime &Time : Times)
    if (Time.Part.has(Code::AgainForProbes))
      HasCode[Time.Function] = true;
  return HasCode;
}

std::vector<bool> findUnseenCompilations(const Profile &P,
                                         const std::vector<CompileTime> &Times,
                                         const Catalog &Subjects) {
  std::vector<bool> IsUnseen;
  for (const Subject &S : Subjects.getSubjects())
    IsUnseen.push_back(hasTrait(S.Kind, RoleInfo::Compiled));

  // A forked child runs what its parent has compiled, so for a child a
  // compilation in any process will do.
  constexpr size_t AnyProcess = SIZE_MAX;
  auto GetKey = [&](size_t Index, size_t Process) {
    return std::tuple(Subjects.getSubjectOf(Index), Process,
                      P.Functions[Index].Signature);
  };
  absl::flat_hash_set<std::tuple<size_t, size_t, std::string>> Compiled;
  for (const CompileTime &Time : Times)
    if (Time.Part.empty()) {
      IsUnseen[Subjects.getSubjectOf(Time.Function)] = false;
      for (size_t Process : {P.Functions[Time.Function].Process, AnyProcess})
        Compiled.insert(GetKey(Time.Function, Process));
    }

  std::vector<bool> HasCode = findCode(P, Times);
  for (size_t I = 0; I < P.Functions.size(); ++I) {
    const Function &F = P.Functions[I];
    bool IsChild = P.Processes[F.Process].Properties.contains("parent");
    if (HasCode[I] && hasTrait(F.Kind, RoleInfo::Compiled) &&
        !Compiled.contains(GetKey(I, IsChild ? AnyProcess : F.Process)))
      IsUnseen[Subjects.getSubjectOf(I)] = true;
  }
  return IsUnseen;
}

} // namespace jitscope
