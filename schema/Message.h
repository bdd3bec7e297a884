//===- Message.h - What a profile says, apart from its words ----*- C++ -*-===//
//
// The runtime and the hosts say things by code, and the reports make the words.
// So no part of jitscope has to recognise a sentence that another has written.
//
//   Message(Code::TypeChanged, {"n", "int64", "float64"})
//
// is stored as {"code":"type_changed","arguments":["n","int64","float64"]}, and
// is shown as "n: int64 -> float64".
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_SCHEMA_MESSAGE_H
#define JITSCOPE_SCHEMA_MESSAGE_H

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace jitscope {

enum class Code : uint8_t {
#define MESSAGE(Name, ...) Name,
#include "schema/Messages.def"
};

struct Phrase {
  /// As in Messages.def, or from a later release. Empty for a host's own text,
  /// which is then the only argument.
  std::string CodeName;
  std::vector<std::string> Arguments;

  bool operator==(const Phrase &) const = default;
};

/// A warning, a reason, or the like. Most have one phrase.
class Message {
public:
  Message() = default;
  explicit Message(std::vector<Phrase> Phrases) : Phrases(std::move(Phrases)) {}
  explicit Message(Code What, std::vector<std::string> Arguments = {});
  static Message fromText(std::string Text);

  bool empty() const { return Phrases.empty(); }
  bool has(Code What) const { return find(What) != nullptr; }
  /// The first phrase of that code, or null.
  const Phrase *find(Code What) const;
  const std::vector<Phrase> &getPhrases() const { return Phrases; }

  /// Whether it is only a host's own text.
  bool isText() const;

  std::string putInWords() const;

  /// The C ABI takes a string wherever it takes a message. In that string, each
  /// phrase starts with the byte 0x1E and its code, and each argument with
  /// 0x1F. Any other string unpacks as a host's own text.
  std::string pack() const;
  static Message unpack(std::string_view Packed);

  bool operator==(const Message &) const = default;

private:
  std::vector<Phrase> Phrases;
};

} // namespace jitscope

#endif
