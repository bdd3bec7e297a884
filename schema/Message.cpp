//===- Message.cpp - What a profile says, apart from its words ------------===//

#include "schema/Message.h"

#include <algorithm>

namespace jitscope {

static constexpr char PhraseMark = '\x1E';
static constexpr char ArgumentMark = '\x1F';

namespace {
/// A clause follows "; " and a suffix " ". An item follows ", " if it comes
/// after another item, and is otherwise like a clause.
enum class Join : uint8_t { Clause, Item, Suffix };

struct Wording {
  std::string_view CodeName;
  Join How;
  std::string_view Words;
};
} // namespace

static constexpr Wording Wordings[] = {
#define MESSAGE(Name, CodeName, How, Words) {CodeName, Join::How, Words},
#include "schema/Messages.def"
};

static const Wording *findWording(std::string_view CodeName) {
  const Wording *Found =
      std::ranges::find(Wordings, CodeName, &Wording::CodeName);
  return Found == std::end(Wordings) ? nullptr : Found;
}

Message::Message(Code What, std::vector<std::string> Arguments)
    : Phrases{{std::string(Wordings[size_t(What)].CodeName),
               std::move(Arguments)}} {}

Message Message::fromText(std::string Text) {
  return Text.empty() ? Message() : Message({Phrase{"", {std::move(Text)}}});
}

const Phrase *Message::find(Code What) const {
  auto Found = std::ranges::find(Phrases, Wordings[size_t(What)].CodeName,
                                 &Phrase::CodeName);
  return Found == Phrases.end() ? nullptr : &*Found;
}

bool Message::isText() const {
  return Phrases.size() == 1 && Phrases.front().CodeName.empty();
}

static void fillIn(std::string &Out, std::string_view Words,
                   const std::vector<std::string> &Arguments) {
  for (size_t Open = 0; (Open = Words.find('{')) != std::string_view::npos;
       Words.remove_prefix(Open + 3)) {
    size_t Index = Words[Open + 1] - '0';
    Out += Words.substr(0, Open);
    Out += Index < Arguments.size() ? Arguments[Index] : "?";
  }
  Out += Words;
}

/// For a host's own text, and for a code that this release has no words for.
static void spellOut(std::string &Out, const Phrase &Said) {
  Out += Said.CodeName;
  const char *Separator = Said.CodeName.empty() ? "" : ": ";
  for (const std::string &Argument : Said.Arguments) {
    Out += Separator + Argument;
    Separator = ", ";
  }
}

std::string Message::putInWords() const {
  std::string Out;
  Join Before = Join::Clause;
  for (const Phrase &Each : Phrases) {
    const Wording *Known = findWording(Each.CodeName);
    Join How = Known ? Known->How : Join::Clause;
    if (!Out.empty())
      Out += How == Join::Suffix                         ? " "
             : How == Join::Item && Before == Join::Item ? ", "
                                                         : "; ";
    if (Known)
      fillIn(Out, Known->Words, Each.Arguments);
    else
      spellOut(Out, Each);
    Before = How;
  }
  return Out;
}

std::string Message::pack() const {
  if (isText())
    return putInWords();
  std::string Out;
  for (const Phrase &Each : Phrases) {
    Out += PhraseMark + Each.CodeName;
    for (const std::string &Argument : Each.Arguments)
      Out += ArgumentMark + Argument;
  }
  return Out;
}

static std::vector<std::string> split(std::string_view Text, char Mark) {
  std::vector<std::string> Pieces(1);
  for (char Byte : Text)
    if (Byte == Mark)
      Pieces.emplace_back();
    else
      Pieces.back() += Byte;
  return Pieces;
}

Message Message::unpack(std::string_view Packed) {
  if (!Packed.starts_with(PhraseMark))
    return fromText(std::string(Packed));
  std::vector<Phrase> Phrases;
  for (const std::string &Each : split(Packed.substr(1), PhraseMark)) {
    std::vector<std::string> Pieces = split(Each, ArgumentMark);
    if (!findWording(Pieces.front()))
      return fromText(std::string(Packed));
    Phrases.push_back({Pieces.front(), {Pieces.begin() + 1, Pieces.end()}});
  }
  return Message(std::move(Phrases));
}

} // namespace jitscope
