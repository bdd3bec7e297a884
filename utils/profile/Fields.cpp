//===- Fields.cpp - The keys and values of one line -----------------------===//

#include "profile/Fields.h"

#include <algorithm>
#include <charconv>

namespace jitscope {

static constexpr size_t MaxValues = 1 << 16;

/// No record comes near these. Copying a deep value could exhaust the stack,
/// and each key of an object costs as much as those before it.
static const char *findExcess(std::string_view Line) {
  constexpr size_t MaxDepth = 16;
  constexpr size_t MaxKeys = 2048;
  size_t Depth = 0;
  size_t Keys = 0;
  size_t Values = 0;
  bool IsInString = false;
  for (size_t I = 0; I < Line.size(); ++I) {
    char C = Line[I];
    IsInString ^= C == '"';
    if (IsInString)
      I += C == '\\';
    else if ((C == '[' || C == '{') && ++Depth > MaxDepth)
      return "it is nested too deeply";
    else if ((C == ']' || C == '}') && Depth > 0)
      --Depth;
    else if ((C == ':' && ++Keys > MaxKeys) ||
             (C == ',' && ++Values > MaxValues))
      return "it has too many values";
  }
  return nullptr;
}

static bool take(std::string_view &Text, std::string_view Expected) {
  bool IsThere = Text.starts_with(Expected);
  Text.remove_prefix(IsThere ? Expected.size() : 0);
  return IsThere;
}

static bool takeName(std::string_view &Text, std::string_view &Name) {
  if (!take(Text, "\""))
    return false;
  Name = {Text.begin(), std::ranges::find_if_not(Text, [](char C) {
            return (C >= 'a' && C <= 'z') || C == '_';
          })};
  Text.remove_prefix(Name.size());
  return take(Text, "\"");
}

static bool takeNumber(std::string_view &Text, uint64_t &Number) {
  auto [End, Error] =
      std::from_chars(Text.data(), Text.data() + Text.size(), Number);
  size_t Digits = End - Text.data();
  bool HasLeadingZero = Digits > 1 && Text.front() == '0';
  Text.remove_prefix(Digits);
  return Error == std::errc() && !HasLeadingZero;
}

/// One number, or a list of them.
static bool takeNumbers(std::string_view &Text, Fields::Json &Value) {
  uint64_t Number = 0;
  if (!take(Text, "[")) {
    bool IsNumber = takeNumber(Text, Number);
    Value = Number;
    return IsNumber;
  }
  Fields::Json::array_t List;
  while (List.size() < MaxValues / 8 && takeNumber(Text, Number)) {
    List.emplace_back(Number);
    if (!take(Text, ",")) {
      Value = std::move(List);
      return take(Text, "]");
    }
  }
  return false;
}

/// Nearly every line of a large profile is plain: a type and whole
/// numbers, with no spaces. The general parser would spend longer on those than
/// all the rest of a report takes.
bool Fields::parsePlain(std::string_view Line) {
  std::string_view Key;
  std::string_view Type;
  if (!(take(Line, "{") && takeName(Line, Key) && take(Line, ":") &&
        takeName(Line, Type)))
    return false;
  All.emplace_back(Key, Type);
  while (All.size() < MaxPlainFields && take(Line, ",")) {
    if (!(takeName(Line, Key) && take(Line, ":") &&
          takeNumbers(Line, All.emplace_back(Key, nullptr).second)))
      return false;
  }
  return Line == "}";
}

const char *Fields::parse(std::string_view Line) {
  if (parsePlain(Line))
    return nullptr;
  All.clear();
  if (const char *Excess = findExcess(Line))
    return Excess;
  Whole = Json::parse(Line, nullptr, /*allow_exceptions=*/false);
  if (!Whole.is_object())
    return "it is not a JSON object";
  for (auto &[Key, Value] : Whole.get_ref<Json::object_t &>())
    All.emplace_back(Key, std::move(Value));
  return nullptr;
}

} // namespace jitscope
