//===- Listings.cpp - Each function's source, with its figures ------------===//

#include "profile/Listings.h"

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include <tuple>

namespace jitscope {

static void addSource(Listing &Listed, const Source &S) {
  // Counts of two versions would fit neither.
  if (S.HasChanged)
    return;
  Listed.Starts += S.Starts;
  for (auto [Line, Count] : S.Counts) {
    std::optional<uint64_t> &Sum = Listed.Lines[Line].Count;
    Sum = Sum.value_or(0) + Count;
  }
  if (S.Text.empty())
    return;
  uint64_t Line = S.Line;
  for (absl::string_view Text :
       absl::StrSplit(absl::StripSuffix(S.Text, "\n"), '\n'))
    Listed.Lines[Line++].Text = std::string(absl::StripSuffix(Text, "\r"));
}

std::vector<Listing> makeListings(const Profile &P,
                                  const std::vector<PlaceTime> &Times) {
  std::map<std::tuple<std::string, uint64_t, std::string>, Listing> ByPosition;
  auto Find = [&](const std::string &Name, const std::string &File,
                  uint64_t Line) -> Listing & {
    return ByPosition.try_emplace({File, Line, Name}, Listing{Name, File, Line})
        .first->second;
  };

  for (const Source &S : P.Sources)
    addSource(Find(S.Name, S.File, S.Line), S);
  for (const PlaceTime &Time : Times) {
    const Place &Where = P.Places[Time.Place];
    const Function &F = P.Functions[Where.Function];
    // A function may include lines from another file.
    Find(F.Name, Where.File, Where.File == F.File ? F.Line : 0)
        .Lines[Where.Line]
        .Time += {Time.Samples, Time.Ns};
  }

  std::vector<Listing> Listings;
  Listings.reserve(ByPosition.size());
  for (auto &[Position, Listed] : ByPosition)
    Listings.push_back(std::move(Listed));
  return Listings;
}

} // namespace jitscope
