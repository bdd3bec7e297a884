//===- Names.cpp - What other tools call our functions --------------------===//

#include "export/Names.h"
#include "text/Text.h"

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"

namespace jitscope {

std::vector<std::string> makeDistinctNames(Analysis &A) {
  const std::vector<Subject> &Subjects = A.getAskedSubjects();
  std::vector<bool> IsUsed(Subjects.size());
  for (const Branch &B : A.getAskedTree())
    IsUsed[B.Subject] = true;
  absl::flat_hash_map<std::string, size_t> Uses;
  for (size_t I = 0; I < Subjects.size(); ++I)
    Uses[describeSubject(Subjects[I])] += IsUsed[I];

  std::vector<std::string> Names(Subjects.size());
  absl::flat_hash_set<std::string> Taken;
  for (size_t I = 0; I < Subjects.size(); ++I) {
    const Subject &S = Subjects[I];
    std::string Name = S.Name.empty() ? "?" : describeSubject(S);
    if (Uses[describeSubject(S)] > 1 && !S.File.empty())
      absl::StrAppend(&Name, " at ", S.File.substr(S.File.rfind('/') + 1), ":",
                      S.Line);
    Names[I] = escapeControls(Name);
    if (IsUsed[I] && !Taken.insert(Names[I]).second)
      absl::StrAppend(&Names[I], " #", I);
  }
  return Names;
}

} // namespace jitscope
