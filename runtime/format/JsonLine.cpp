//===- JsonLine.cpp - One record of a profile file ------------------------===//

#include "runtime/format/JsonLine.h"
#include "schema/Message.h"

#include <bit>
#include <charconv>

namespace jitscope::runtime {

/// The length of the character that starts \p Text, or 0 if it is not UTF-8.
static size_t getCharacterLength(std::string_view Text) {
  auto Lead = uint8_t(Text[0]);
  size_t Length = std::countl_one(Lead);
  if (Length == 0)
    return 1;
  if (Length == 1 || Length > 4 || Length > Text.size())
    return 0;
  uint32_t Code = Lead & (0x7F >> Length);
  for (char Byte : Text.substr(1, Length - 1)) {
    if ((Byte & 0xC0) != 0x80)
      return 0;
    Code = (Code << 6) | (Byte & 0x3F);
  }
  constexpr uint32_t Smallest[] = {0x80, 0x800, 0x10000};
  bool IsSurrogate = Code >= 0xD800 && Code <= 0xDFFF;
  if (Code < Smallest[Length - 2] || Code > 0x10FFFF || IsSurrogate)
    return 0;
  return Length;
}

static void appendHex(std::string &Out, std::string_view Prefix, uint8_t Byte) {
  constexpr std::string_view Digits = "0123456789abcdef";
  Out += Prefix;
  Out += Digits[Byte >> 4];
  Out += Digits[Byte & 15];
}

static void appendQuoted(std::string &Out, std::string_view Text) {
  Out += '"';
  while (!Text.empty()) {
    size_t Length = getCharacterLength(Text);
    auto Byte = uint8_t(Text[0]);
    if (Length == 0) {
      appendHex(Out, "\\\\x", Byte);
      Length = 1;
    } else if (Byte < ' ') {
      appendHex(Out, "\\u00", Byte);
    } else {
      if (Byte == '"' || Byte == '\\')
        Out += '\\';
      Out += Text.substr(0, Length);
    }
    Text.remove_prefix(Length);
  }
  Out += '"';
}

void JsonLine::appendKey(std::string_view Key) {
  if (Out.back() != '{')
    Out += ',';
  appendQuoted(Out, Key);
  Out += ':';
}

JsonLine &JsonLine::text(std::string_view Key, std::string_view Value) {
  appendKey(Key);
  appendQuoted(Out, Value);
  return *this;
}

JsonLine &JsonLine::number(std::string_view Key, uint64_t Value) {
  appendKey(Key);
  Out += std::to_string(Value);
  return *this;
}

JsonLine &JsonLine::numbers(std::string_view Key,
                            std::span<const uint64_t> Values) {
  appendKey(Key);
  Out += '[';
  constexpr size_t MaxDigits = 20;
  size_t Start = Out.size();
  Out.resize(Start + (Values.size() * (MaxDigits + 1)));
  char *End = &Out[Start];
  for (uint64_t Value : Values) {
    End = std::to_chars(End, End + MaxDigits, Value).ptr;
    *End++ = ',';
  }
  Out.resize(End - Out.data() - !Values.empty());
  Out += ']';
  return *this;
}

JsonLine &JsonLine::optionalText(std::string_view Key, std::string_view Value) {
  return Value.empty() ? *this : text(Key, Value);
}

JsonLine &JsonLine::optionalNumber(std::string_view Key, uint64_t Value) {
  return Value ? number(Key, Value) : *this;
}

JsonLine &JsonLine::flag(std::string_view Key, bool Value) {
  if (Value) {
    appendKey(Key);
    Out += "true";
  }
  return *this;
}

JsonLine &JsonLine::message(std::string_view Key, std::string_view Packed) {
  Message Said = Message::unpack(Packed);
  if (Said.empty() || Said.isText())
    return optionalText(Key, Packed);
  appendKey(Key);
  Out += '[';
  for (const Phrase &Each : Said.getPhrases()) {
    Out += Out.back() == '[' ? "{" : ",{";
    text(field::Code, Each.CodeName);
    appendKey(field::Arguments);
    Out += '[';
    for (const std::string &Argument : Each.Arguments) {
      if (Out.back() != '[')
        Out += ',';
      appendQuoted(Out, Argument);
    }
    Out += "]}";
  }
  Out += ']';
  return *this;
}

JsonLine &JsonLine::beginObject(std::string_view Key) {
  appendKey(Key);
  Out += '{';
  return *this;
}

JsonLine &JsonLine::endObject() {
  Out += '}';
  return *this;
}

} // namespace jitscope::runtime
