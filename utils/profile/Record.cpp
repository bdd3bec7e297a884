//===- Record.cpp - Checked access to one line of a profile ---------------===//

#include "profile/Record.h"
#include "profile/Fields.h"
#include "schema/Records.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Record::Record(std::string_view Line) : Parsed(std::make_unique<Fields>()) {
  if (const char *Why = Parsed->parse(Line))
    reject(Why);
}

Record::~Record() = default;

void Record::reject(std::string Why) {
  if (Problem.empty())
    Problem = std::move(Why);
}

const Record::Json *Record::find(std::string_view Key, Check HasType,
                                 const char *Expected) {
  const Json *Found = Parsed->find(Key);
  if (!Found || (Found->*HasType)())
    return Found;
  reject(absl::StrCat("'", std::string(Key), "' is not ", Expected));
  return nullptr;
}

std::string Record::getText(std::string_view Key) {
  const Json *Value = find(Key, &Json::is_string, "a string");
  return Value ? Value->get<std::string>() : "";
}

Message Record::getMessage(std::string_view Key) {
  const Json *Found = Parsed->find(Key);
  if (!Found || !Found->is_array())
    return Message::fromText(getText(Key));
  std::vector<Phrase> Phrases;
  try {
    for (const Json &Each : *Found)
      Phrases.push_back(
          {Each.at(field::Code).get<std::string>(),
           Each.value(field::Arguments, std::vector<std::string>())});
  } catch (const Json::exception &) {
    reject(absl::StrCat("'", std::string(Key),
                        "' is not a list of codes and arguments"));
  }
  return Message(std::move(Phrases));
}

uint64_t Record::addToSum(uint64_t Amount) {
  Sum += std::min(Amount, UINT64_MAX - Sum);
  return Amount;
}

uint64_t Record::getNumber(std::string_view Key) {
  return addToSum(getPosition(Key));
}

uint64_t Record::getPosition(std::string_view Key) {
  const Json *Value = find(Key, &Json::is_number_unsigned, "a whole number");
  return Value ? Value->get<uint64_t>() : 0;
}

bool Record::getFlag(std::string_view Key) {
  const Json *Value = find(Key, &Json::is_boolean, "true or false");
  return Value && Value->get<bool>();
}

std::map<std::string, std::string> Record::getTexts(std::string_view Key) {
  std::map<std::string, std::string> Texts;
  if (const Json *Object = find(Key, &Json::is_object, "an object"))
    for (const auto &[Name, Value] : Object->items())
      if (Value.is_string())
        Texts[Name] = Value.get<std::string>();
  return Texts;
}

Phases Record::getNumbers(std::string_view Key) {
  Phases Numbers;
  if (const Json *Object = find(Key, &Json::is_object, "an object"))
    for (const auto &[Name, Value] : Object->items()) {
      if (Value.is_number_unsigned())
        Numbers.emplace_back(Name, addToSum(Value.get<uint64_t>()));
      else
        reject(absl::StrCat("'", std::string(Key),
                            "' holds something but whole numbers"));
    }
  return Numbers;
}

std::vector<uint64_t> Record::getList(std::string_view Key) {
  std::vector<uint64_t> Numbers;
  if (const Json *List = find(Key, &Json::is_array, "a list"))
    for (const Json &Value : *List) {
      if (Value.is_number_unsigned())
        Numbers.push_back(Value.get<uint64_t>());
      else
        reject(absl::StrCat("'", std::string(Key),
                            "' holds something but whole numbers"));
    }
  return Numbers;
}

std::vector<uint64_t> Record::getAmounts(std::string_view Key) {
  std::vector<uint64_t> Amounts = getList(Key);
  for (uint64_t Amount : Amounts)
    addToSum(Amount);
  return Amounts;
}

std::optional<size_t> Record::getOptionalIndex(std::string_view Key,
                                               size_t Count) {
  if (!Parsed->find(Key))
    return std::nullopt;
  size_t Index = getIndex(Key, Count);
  return Index < Count ? std::optional(Index) : std::nullopt;
}

size_t Record::getIndex(std::string_view Key, size_t Count) {
  uint64_t Index = getNumber(Key);
  if (!Parsed->find(Key))
    reject(absl::StrCat("'", std::string(Key), "' is missing"));
  else if (Index >= Count)
    reject(
        absl::StrCat("'", std::string(Key), "' refers to no earlier record"));
  return Index;
}

} // namespace jitscope
