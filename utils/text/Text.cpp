//===- Text.cpp - Users' text on a terminal -------------------------------===//

#include "text/Text.h"

#include "absl/strings/str_format.h"

#include <algorithm>
#include <map>
#include <set>

namespace jitscope {

/// The code of a line separator, or of a mark that reorders text; or else 0.
static unsigned findLayoutControl(std::string_view Text) {
  if (Text.size() < 3 || uint8_t(Text[0]) != 0xE2)
    return 0;
  unsigned Code = 0x2000 | ((Text[1] & 0x3F) << 6) | (Text[2] & 0x3F);
  return (Code >= 0x2028 && Code <= 0x202E) ||
                 (Code >= 0x2066 && Code <= 0x2069)
             ? Code
             : 0;
}

std::string escapeControls(const std::string &Text, std::string_view Kept) {
  std::string Escaped;
  for (size_t I = 0; I < Text.size(); ++I) {
    auto Byte = uint8_t(Text[I]);
    if (unsigned Code = findLayoutControl(std::string_view(Text).substr(I))) {
      absl::StrAppendFormat(&Escaped, "\\u%04x", Code);
      I += 2;
    } else if (Byte == 0xC2 && (Text[I + 1] & 0xE0) == 0x80) {
      // U+0080 to U+009F are controls too.
      absl::StrAppendFormat(&Escaped, "\\x%02x", uint8_t(Text[++I]));
    } else if ((Byte < ' ' || Byte == 0x7F) &&
               Kept.find(Text[I]) == std::string_view::npos) {
      absl::StrAppendFormat(&Escaped, "\\x%02x", Byte);
    } else {
      Escaped += Text[I];
    }
  }
  return Escaped;
}

size_t measureSpace(std::string_view Text) {
  static constexpr std::string_view Spaces[] = {
      " ",      "\t",     "\n",     "\u00a0", "\u1680", "\u2000", "\u2001",
      "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007", "\u2008",
      "\u2009", "\u200a", "\u200b", "\u202f", "\u205f", "\u3000", "\ufeff"};
  for (std::string_view Space : Spaces)
    if (Text.starts_with(Space))
      return Space.size();
  return 0;
}

static bool startsCharacter(char Byte) { return (Byte & 0xC0) != 0x80; }

size_t countCharacters(const std::string &Text) {
  return std::ranges::count_if(Text, startsCharacter);
}

/// Where the character with that index starts, or else the end.
static size_t findCharacter(const std::string &Text, size_t Index) {
  size_t Start = 0;
  for (; Start < Text.size(); ++Start)
    if (startsCharacter(Text[Start]) && Index-- == 0)
      break;
  return Start;
}

std::string shorten(const std::string &Text, size_t Width) {
  if (countCharacters(Text) <= Width)
    return Text;
  return Text.substr(0,
                     findCharacter(Text, Width - std::min<size_t>(Width, 3))) +
         "...";
}

/// Keeps a third of \p Width from the start, and the rest from the character
/// \p Kept on, or from as much before it as reaches the end.
static std::string keepPart(const std::string &Text, size_t Width,
                            size_t Kept) {
  size_t Length = countCharacters(Text);
  if (Length <= Width)
    return Text;
  size_t Head = Width / 3;
  size_t Tail = Width - std::min(Width, Head + 3);
  if (Kept <= Head + 3)
    return shorten(Text, Width);
  return Text.substr(0, findCharacter(Text, Head)) + "..." +
         shorten(
             Text.substr(findCharacter(Text, std::min(Kept, Length - Tail))),
             Tail);
}

std::string shortenInMiddle(const std::string &Text, size_t Width) {
  return keepPart(Text, Width, SIZE_MAX);
}

void shortenApart(std::vector<std::string> &Texts,
                  const std::vector<size_t> &Widths) {
  std::vector<std::string> Short;
  Short.reserve(Texts.size());
  /// The whole texts that have been cut, by what is left of them.
  std::map<std::string, std::set<std::string>> Alike;
  for (size_t I = 0; I < Texts.size(); ++I)
    if (Short.emplace_back(shortenInMiddle(Texts[I], Widths[I])) != Texts[I])
      Alike[Short[I]].insert(Texts[I]);

  for (size_t I = 0; I < Texts.size(); ++I) {
    auto Group = Alike.find(Short[I]);
    if (Short[I] == Texts[I] || Group->second.size() < 2)
      continue;
    // The text that is most like this one is next to it, in order.
    auto Own = Group->second.find(Texts[I]);
    size_t Common = 0;
    for (auto Other :
         {Own == Group->second.begin() ? Group->second.end() : std::prev(Own),
          std::next(Own)})
      if (Other != Group->second.end())
        Common = std::max<size_t>(
            Common, std::ranges::mismatch(*Own, *Other).in1 - Own->begin());
    size_t Differing = countCharacters(Texts[I].substr(0, Common));
    Short[I] = keepPart(Texts[I], Widths[I],
                        Differing - std::min(Differing, Widths[I] / 5));
  }
  Texts = std::move(Short);
}

std::string Palette::paint(Style Paint, const std::string &Text) const {
  if (!UseColour || Paint == Style::Plain || Text.empty())
    return Text;
  constexpr int Codes[] = {0, 1, 2, 33, 36};
  return absl::StrFormat("\x1b[%dm%s\x1b[0m", Codes[size_t(Paint)], Text);
}

std::vector<std::string> wrapWords(std::string_view Text, size_t Width) {
  std::vector<std::string> Lines;
  while (!Text.empty()) {
    size_t End = Text.size() <= Width ? Text.size() : Text.rfind(' ', Width);
    if (End == std::string_view::npos)
      End = std::min(Text.find(' '), Text.size());
    Lines.emplace_back(Text.substr(0, End));
    Text.remove_prefix(std::min(End + 1, Text.size()));
  }
  return Lines;
}

} // namespace jitscope
