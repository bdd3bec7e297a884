//===- Text.h - Users' text on a terminal -----------------------*- C++ -*-===//
//
// All text is valid UTF-8: the reader accepts nothing else.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_TEXT_TEXT_H
#define JITSCOPE_TEXT_TEXT_H

#include <cstdint>
#include <string>
#include <vector>

namespace jitscope {

inline constexpr size_t ScreenWidth = 80;

/// Spells out control characters, so that a name cannot drive the terminal.
std::string escapeControls(const std::string &Text, std::string_view Kept = "");

/// How many bytes the white space character that begins \p Text has, or 0 if it
/// begins with none. Other tools take Unicode's spaces for white space too.
size_t measureSpace(std::string_view Text);

size_t countCharacters(const std::string &Text);

/// Cuts \p Text to \p Width characters, the last three of which are dots.
std::string shorten(const std::string &Text, size_t Width);

/// Cuts the middle out instead, as names mostly differ at their ends.
std::string shortenInMiddle(const std::string &Text, size_t Width);

/// The same for each text, at its width. But where two different ones would
/// then look alike, they keep the place at which they differ.
void shortenApart(std::vector<std::string> &Texts,
                  const std::vector<size_t> &Widths);

enum class Style : uint8_t { Plain, Bold, Faint, Yellow, Cyan };

struct Palette {
  bool UseColour = false;

  std::string paint(Style Paint, const std::string &Text) const;
};

/// Breaks at spaces, into lines of at most \p Width bytes where the words
/// allow.
std::vector<std::string> wrapWords(std::string_view Text, size_t Width);

} // namespace jitscope

#endif
