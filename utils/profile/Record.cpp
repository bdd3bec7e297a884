//===- Record.cpp - Checked access to one line of a profile ---------------===//

#include "profile/Record.h"
#include "schema/Records.h"

#include "absl/strings/str_cat.h"

#include <nlohmann/json.hpp>

namespace jitscope {

/// No record comes near these. Copying a deep value could exhaust the stack,
/// and each key of an object costs as much as those before it.
static const char *findExcess(std::string_view Line) {
  constexpr size_t MaxDepth = 16;
  constexpr size_t MaxKeys = 2048;
  constexpr size_t MaxValues = 1 << 16;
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

Record::Record(const std::string &Line) : Fields(std::make_unique<Json>()) {
  if (const char *Excess = findExcess(Line))
    reject(Excess);
  else
    *Fields = Json::parse(Line, nullptr, /*allow_exceptions=*/false);
  if (!Fields->is_object())
    reject("it is not a JSON object");
}

Record::~Record() = default;

void Record::reject(std::string Why) {
  if (Problem.empty())
    Problem = std::move(Why);
}

const Record::Json *Record::find(const char *Key, Check HasType,
                                 const char *Expected) {
  auto Found = Fields->find(Key);
  if (Found == Fields->end())
    return nullptr;
  if (((*Found).*HasType)())
    return &*Found;
  reject(absl::StrCat("'", Key, "' is not ", Expected));
  return nullptr;
}

std::string Record::getText(const char *Key) {
  const Json *Value = find(Key, &Json::is_string, "a string");
  return Value ? Value->get<std::string>() : "";
}

Message Record::getMessage(const char *Key) {
  auto Found = Fields->find(Key);
  if (Found == Fields->end() || !Found->is_array())
    return Message::fromText(getText(Key));
  std::vector<Phrase> Phrases;
  try {
    for (const Json &Each : *Found)
      Phrases.push_back(
          {Each.at(field::Code).get<std::string>(),
           Each.value(field::Arguments, std::vector<std::string>())});
  } catch (const Json::exception &) {
    reject(absl::StrCat("'", Key, "' is not a list of codes and arguments"));
  }
  return Message(std::move(Phrases));
}

uint64_t Record::addToSum(uint64_t Amount) {
  Sum += std::min(Amount, UINT64_MAX - Sum);
  return Amount;
}

uint64_t Record::getNumber(const char *Key) {
  return addToSum(getPosition(Key));
}

uint64_t Record::getPosition(const char *Key) {
  const Json *Value = find(Key, &Json::is_number_unsigned, "a whole number");
  return Value ? Value->get<uint64_t>() : 0;
}

bool Record::getFlag(const char *Key) {
  const Json *Value = find(Key, &Json::is_boolean, "true or false");
  return Value && Value->get<bool>();
}

std::map<std::string, std::string> Record::getTexts(const char *Key) {
  std::map<std::string, std::string> Texts;
  if (const Json *Object = find(Key, &Json::is_object, "an object"))
    for (const auto &[Name, Value] : Object->items())
      if (Value.is_string())
        Texts[Name] = Value.get<std::string>();
  return Texts;
}

Phases Record::getNumbers(const char *Key) {
  Phases Numbers;
  if (const Json *Object = find(Key, &Json::is_object, "an object"))
    for (const auto &[Name, Value] : Object->items()) {
      if (Value.is_number_unsigned())
        Numbers.emplace_back(Name, addToSum(Value.get<uint64_t>()));
      else
        reject(absl::StrCat("'", Key, "' holds something but whole numbers"));
    }
  return Numbers;
}

std::vector<uint64_t> Record::getList(const char *Key) {
  std::vector<uint64_t> Numbers;
  if (const Json *List = find(Key, &Json::is_array, "a list"))
    for (const Json &Value : *List) {
      if (Value.is_number_unsigned())
        Numbers.push_back(Value.get<uint64_t>());
      else
        reject(absl::StrCat("'", Key, "' holds something but whole numbers"));
    }
  return Numbers;
}

std::optional<size_t> Record::getOptionalIndex(const char *Key, size_t Count) {
  if (!Fields->contains(Key))
    return std::nullopt;
  size_t Index = getIndex(Key, Count);
  return Index < Count ? std::optional(Index) : std::nullopt;
}

size_t Record::getIndex(const char *Key, size_t Count) {
  uint64_t Index = getNumber(Key);
  if (!Fields->contains(Key))
    reject(absl::StrCat("'", Key, "' is missing"));
  else if (Index >= Count)
    reject(absl::StrCat("'", Key, "' refers to no earlier record"));
  return Index;
}

} // namespace jitscope
