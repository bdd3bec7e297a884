//===- Matching.cpp - Finding a function again in another run -------------===//

#include "analysis/Matching.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include <array>

namespace jitscope {

/// Replaces each number, address and hash with '#'.
static std::string maskGenerated(const std::string &Name) {
  std::string Masked;
  for (auto Next = Name.begin(); Next != Name.end();) {
    auto End = std::find_if_not(Next, Name.end(), [](char C) {
      return absl::ascii_isxdigit(C) || C == 'x';
    });
    bool IsHash =
        End - Next >= 6 && std::any_of(Next, End, absl::ascii_isdigit);
    if (!IsHash)
      End = std::find_if_not(Next, Name.end(), absl::ascii_isdigit);
    Masked += End == Next ? *Next : '#';
    Next = std::max(End, Next + 1);
  }
  return Masked;
}

static std::string getFileName(const Subject &S) {
  return S.File.substr(S.File.rfind('/') + 1);
}

using MakeKey = std::string (*)(const Subject &);
static constexpr MakeKey Tries[] = {
    [](const Subject &S) { return absl::StrCat(S.Name, "\n", S.File); },
    [](const Subject &S) { return absl::StrCat(S.Name, "\n", getFileName(S)); },
    [](const Subject &S) {
      return absl::StrCat(S.Name, "\n", S.File, "\n", S.Line);
    },
    [](const Subject &S) { return S.Name; },
    [](const Subject &S) {
      return absl::StrCat(maskGenerated(S.Name), "\n", getFileName(S));
    },
    [](const Subject &S) { return maskGenerated(S.Name); }};

std::vector<Match> matchSubjects(const std::vector<const Subject *> &Old,
                                 const std::vector<const Subject *> &New) {
  std::array<std::vector<const Subject *>, 2> Left = {Old, New};
  std::vector<Match> Matches;
  for (MakeKey GetKey : Tries) {
    std::map<std::pair<Role, std::string>, std::array<std::vector<size_t>, 2>>
        Groups;
    for (size_t Side : {0, 1})
      for (size_t I = 0; I < Left[Side].size(); ++I)
        if (const Subject *S = Left[Side][I])
          Groups[{S->Kind, GetKey(*S)}][Side].push_back(I);
    // Namesakes, such as lambdas, are taken to keep their order.
    for (auto &[Key, Group] : Groups) {
      if (Group[0].size() != Group[1].size())
        continue;
      for (size_t Side : {0, 1})
        std::ranges::stable_sort(Group[Side], std::less(),
                                 [&](size_t I) { return Left[Side][I]->Line; });
      for (size_t I = 0; I < Group[0].size(); ++I) {
        Matches.emplace_back(Group[0][I], Group[1][I]);
        Left[0][Group[0][I]] = Left[1][Group[1][I]] = nullptr;
      }
    }
  }
  for (size_t I = 0; I < Old.size(); ++I)
    if (Left[0][I])
      Matches.emplace_back(I, std::nullopt);
  for (size_t I = 0; I < New.size(); ++I)
    if (Left[1][I])
      Matches.emplace_back(std::nullopt, I);
  return Matches;
}

} // namespace jitscope
