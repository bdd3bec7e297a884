//===- Selection.cpp - Which rows to show, in which order -----------------===//

#include "report/Selection.h"

#include "absl/strings/str_join.h"

#include <algorithm>
#include <bit>
#include <fnmatch.h>
#include <ranges>

namespace jitscope {

static bool isSortable(const std::string &Field) {
  return Field != "path" && Field != "phases" && Field != "made_of";
}

static absl::StatusOr<size_t> findSortField(const Table &T,
                                            const std::string &Name) {
  for (const std::string &Field : {Name, Name + "_ns"})
    if (std::optional<size_t> Found = T.findField(Field);
        Found && isSortable(Field))
      return *Found;
  std::vector<std::string> Choices;
  std::ranges::copy_if(T.Fields, std::back_inserter(Choices), isSortable);
  return absl::InvalidArgumentError("cannot sort by '" + Name +
                                    "'; this view's columns are " +
                                    absl::StrJoin(Choices, ", "));
}

namespace {
/// Sorting these, which lie side by side, is much faster than sorting rows.
struct SortKey {
  auto operator<=>(const SortKey &) const = default;

  bool IsNull = false;
  uint64_t Number = 0;
  std::string_view Text;
  size_t Row = 0;
};
} // namespace

/// Amounts sort largest first, text and positions smallest first, nulls last.
static SortKey makeKey(const Cell &Value, size_t Row, bool IsPosition) {
  if (const auto *Text = std::get_if<std::string>(&Value))
    return {.Text = *Text, .Row = Row};
  if (const auto *Number = std::get_if<uint64_t>(&Value))
    return {.Number = IsPosition ? *Number : ~*Number, .Row = Row};
  // The bits of numbers that are not negative are in the same order as they
  // are.
  if (const auto *Share = std::get_if<double>(&Value))
    return {.Number = ~std::bit_cast<uint64_t>(*Share), .Row = Row};
  if (const auto *Flag = std::get_if<bool>(&Value))
    return {.Number = *Flag ? 0U : 1U, .Row = Row};
  return {.IsNull = true, .Row = Row};
}

static std::vector<size_t> rankRows(const Table &T, size_t Field) {
  const std::string &Name = T.Fields[Field];
  bool IsPosition = Name == "start_ns" || Name == "line" || Name == "depth" ||
                    Name == "index" || Name == "offset";
  std::vector<SortKey> Keys;
  Keys.reserve(T.Rows.size());
  for (const Row &R : T.Rows)
    Keys.push_back(makeKey(R.Cells[Field], Keys.size(), IsPosition));
  std::ranges::sort(Keys);
  auto Ranked = Keys | std::views::transform(&SortKey::Row);
  return {Ranked.begin(), Ranked.end()};
}

/// Reorders all rows depth first, with siblings in their \p Ranked order.
static std::vector<size_t> nest(const Table &T,
                                const std::vector<size_t> &Ranked) {
  std::vector<std::vector<size_t>> Children(T.Rows.size());
  std::vector<size_t> Pending;
  for (size_t I : std::views::reverse(Ranked)) {
    std::optional<size_t> Parent = T.Rows[I].Parent;
    (Parent ? Children[*Parent] : Pending).push_back(I);
  }
  std::vector<size_t> Nested;
  while (!Pending.empty()) {
    size_t I = Nested.emplace_back(Pending.back());
    Pending.pop_back();
    Pending.insert(Pending.end(), Children[I].begin(), Children[I].end());
  }
  return Nested;
}

bool matchesGlob(const std::string &Name, const std::string &Glob) {
  return Glob.empty() || fnmatch(Glob.c_str(), Name.c_str(), 0) == 0;
}

absl::StatusOr<SelectedRows> selectRows(const Table &T, const Selection &Wanted,
                                        bool ForIndenting) {
  absl::StatusOr<size_t> Field =
      findSortField(T, Wanted.Sort.empty() ? T.DefaultSort : Wanted.Sort);
  if (!Field.ok())
    return Field.status();
  std::vector<size_t> Ranked = rankRows(T, *Field);

  std::vector<bool> Matching(T.Rows.size());
  std::vector<bool> Shown(T.Rows.size());
  size_t Room = Wanted.Top.value_or(T.Rows.size());
  for (size_t I : Ranked) {
    Matching[I] = matchesGlob(RowView{T, I}.getText("name"), Wanted.Filter);
    if (Matching[I] && Room > 0) {
      Shown[I] = true;
      --Room;
    }
  }

  SelectedRows Result;
  for (size_t I = T.Rows.size(); I-- > 0;) {
    if (ForIndenting && Shown[I])
      Shown[T.Rows[I].Parent.value_or(I)] = true;
    Result.Omitted += Matching[I] && !Shown[I];
  }
  Result.Indices = ForIndenting || T.IsAlwaysNested || Wanted.Sort.empty()
                       ? nest(T, Ranked)
                       : std::move(Ranked);
  std::erase_if(Result.Indices, [&](size_t I) { return !Shown[I]; });
  return Result;
}

} // namespace jitscope
