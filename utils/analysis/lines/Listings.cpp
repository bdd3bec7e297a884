//===- Listings.cpp - Each function's source, with its figures ------------===//

#include "analysis/lines/Listings.h"
#include "analysis/tree/Measures.h"

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include <tuple>

namespace jitscope {

std::set<SourceKey> findEditedSources(const Profile &P) {
  std::set<SourceKey> Edited;
  std::map<SourceKey, std::string_view> Longest;
  for (const Source &S : P.Sources) {
    SourceKey Key(S.File, S.Line, S.Name);
    // One process may have had code for more of a function than another.
    std::string_view &Known = Longest[Key];
    if (S.HasChanged ||
        !(Known.starts_with(S.Text) || S.Text.starts_with(Known)))
      Edited.insert(Key);
    if (S.Text.size() > Known.size())
      Known = S.Text;
  }
  return Edited;
}

static void addSource(Listing &Listed, const Source &S) {
  Listed.Starts += S.Starts;
  for (auto [Line, Count] : S.Counts) {
    std::optional<uint64_t> &Sum = Listed.Lines[Line].Count;
    Sum = Sum.value_or(0) + Count;
  }
  for (auto [Ends, Count] : S.Branches)
    Listed.Branches[Ends] += Count;
  if (S.Text.empty())
    return;
  uint64_t Line = S.Line;
  for (absl::string_view Text :
       absl::StrSplit(absl::StripSuffix(S.Text, "\n"), '\n'))
    Listed.Lines[Line++].Text = std::string(absl::StripSuffix(Text, "\r"));
}

static void markPartial(Listing &Listed, const Measures &Measured) {
  bool IsCounted = std::ranges::any_of(Listed.Lines, [](const auto &Each) {
    return Each.second.Count.has_value();
  });
  Listed.IsSampled |= Measured.someTook(Measure::LineTimes);
  Listed.IsPartial |=
      (Listed.IsSampled && Measured.someMissed(Measure::LineTimes)) ||
      (IsCounted && Measured.someMissed(Measure::LineCounts));
}

std::vector<Listing> makeListings(const Profile &P, const Catalog &Functions,
                                  const std::vector<PlaceTime> &Times) {
  std::map<SourceKey, Listing> ByPosition;
  auto Find = [&](const std::string &Name, const std::string &File,
                  uint64_t Line) -> Listing & {
    return ByPosition.try_emplace({File, Line, Name}, Listing{Name, File, Line})
        .first->second;
  };

  std::set<SourceKey> Edited = findEditedSources(P);
  for (const Source &S : P.Sources) {
    Listing &Listed = Find(S.Name, S.File, S.Line);
    if (!Edited.contains({S.File, S.Line, S.Name}))
      addSource(Listed, S);
    Listed.IsSampled |= P.Processes[S.Process].SampledLines;
  }
  // A profile from before branches were counted would leave the sums short.
  for (const Source &S : P.Sources)
    if (S.Starts && S.Branches.empty())
      Find(S.Name, S.File, S.Line).Branches.clear();
  for (const PlaceTime &Time : Times) {
    const Place &Where = P.Places[Time.Place];
    const Function &F = P.Functions[Where.Function];
    // A function may include lines from another file.
    Listing &Listed =
        Find(F.Name, Where.File, Where.File == F.File ? F.Line : 0);
    Listed.Lines[Where.Line].Time += {Time.Samples, Time.Ns};
    Listed.Lines[Where.Line].MadeOf.add(Where.Does, Time.Ns);
    Listed.IsSampled = true;
  }

  std::vector<Measures> Measured = computeMeasures(P, Functions);
  for (size_t I = 0; I < Measured.size(); ++I) {
    const Subject &S = Functions.getSubjects()[I];
    if (auto Found = ByPosition.find({S.File, S.Line, S.Name});
        Found != ByPosition.end())
      markPartial(Found->second, Measured[I]);
  }

  std::vector<Listing> Listings;
  Listings.reserve(ByPosition.size());
  for (auto &[Position, Listed] : ByPosition)
    Listings.push_back(std::move(Listed));
  return Listings;
}

} // namespace jitscope
