//===- TextWriter.cpp - A table for people --------------------------------===//

#include "report/Writers.h"

#include "absl/strings/ascii.h"

#include <algorithm>

namespace jitscope {

/// One long name should not push every other row's later columns off screen.
static constexpr size_t MaxPaddedWidth = 72;
/// Beyond this, a row gives its depth as a number.
static constexpr size_t MaxIndentedDepth = 24;

static std::vector<size_t> computeDepths(const Table &T) {
  std::vector<size_t> Depths;
  Depths.reserve(T.Rows.size());
  for (const Row &R : T.Rows)
    Depths.push_back(R.Parent ? Depths[*R.Parent] + 1 : 0);
  return Depths;
}

static std::string getIndent(size_t Depth) {
  std::string Indent(2 * std::min(Depth, MaxIndentedDepth), ' ');
  if (Depth > MaxIndentedDepth)
    Indent += "[" + std::to_string(Depth) + "] ";
  return Indent;
}

namespace {
struct FilledColumn {
  const TextColumn *Column;
  /// The heading, then the rows.
  std::vector<std::string> Texts;
  size_t Width = 0;
};
} // namespace

/// Indents the texts if the column asks for it, and fits them into \p Room.
static void indentAndCut(FilledColumn &Filled, const RowIndices &Rows,
                         const std::vector<size_t> &Depths, size_t Room) {
  // Less than this would be mostly dots.
  constexpr size_t LeastWidth = 16;
  std::vector<std::string> Indents(1);
  std::vector<size_t> Widths = {SIZE_MAX};
  for (size_t I : Rows) {
    bool IsIndented = Filled.Column->Align == TextColumn::Indented;
    size_t Used =
        Indents.emplace_back(IsIndented ? getIndent(Depths[I]) : "").size();
    Widths.push_back(std::max(Room - std::min(Room, Used), LeastWidth));
  }
  shortenApart(Filled.Texts, Widths);
  for (size_t I = 0; I < Indents.size(); ++I)
    Filled.Texts[I].insert(0, Indents[I]);
}

static std::vector<FilledColumn> fillColumns(const Table &T,
                                             const RowIndices &Rows,
                                             std::optional<size_t> MaxWidth) {
  std::vector<FilledColumn> Filled;
  for (const TextColumn &Column : T.Layout) {
    FilledColumn Next{&Column, {Column.Heading}};
    bool IsBlank = true;
    for (size_t I : Rows)
      IsBlank &= Next.Texts.emplace_back(escapeControls(Column.Format({T, I})))
                     .empty();
    if (!IsBlank)
      Filled.push_back(std::move(Next));
  }

  std::vector<size_t> Depths = computeDepths(T);
  size_t Start = 2;
  for (FilledColumn &Each : Filled) {
    if (MaxWidth && &Each == &Filled.back())
      indentAndCut(Each, Rows, Depths, *MaxWidth - std::min(*MaxWidth, Start));
    else if (Each.Column->Align == TextColumn::Indented)
      indentAndCut(Each, Rows, Depths, SIZE_MAX);
    for (const std::string &Text : Each.Texts)
      if (size_t Width = countCharacters(Text); Width <= MaxPaddedWidth)
        Each.Width = std::max(Each.Width, Width);
    Start += Each.Width + 2;
  }
  return Filled;
}

Mark writeText(std::ostream &Out, const Table &T, const RowIndices &Rows,
               Palette Colours, std::optional<size_t> MaxWidth) {
  std::vector<FilledColumn> Filled = fillColumns(T, Rows, MaxWidth);
  Mark Longest = Mark::Measured;
  for (size_t Line = 0; Line <= Rows.size(); ++Line) {
    std::string Output;
    for (const auto &[Column, Texts, Width] : Filled) {
      std::string Text = Texts[Line];
      std::string Padding(Width - std::min(Width, countCharacters(Text)), ' ');
      bool IsFigure = Column->Align == TextColumn::Right;
      if (IsFigure)
        Longest = std::max(
            Longest, toMark(Text.starts_with('~'), Text.starts_with("~~")));
      Text = Colours.paint(Line == 0 ? Style::Bold : Column->Paint, Text);
      Output += "  ";
      Output += IsFigure ? Padding + Text : Text + Padding;
    }
    absl::StripTrailingAsciiWhitespace(&Output);
    Out << Output << '\n';
  }
  return Longest;
}

} // namespace jitscope
