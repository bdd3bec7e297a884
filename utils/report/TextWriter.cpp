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

static std::vector<FilledColumn> fillColumns(const Table &T,
                                             const RowIndices &Rows) {
  std::vector<size_t> Depths = computeDepths(T);
  std::vector<FilledColumn> Filled;
  for (const TextColumn &Column : T.Layout) {
    FilledColumn Next{&Column, {Column.Heading}};
    bool IsBlank = true;
    for (size_t I : Rows) {
      std::string Text = escapeControls(Column.Format({T, I}));
      IsBlank &= Text.empty();
      if (Column.Align == TextColumn::Indented)
        Text.insert(0, getIndent(Depths[I]));
      Next.Texts.push_back(std::move(Text));
    }
    for (const std::string &Text : Next.Texts)
      if (size_t Width = countCharacters(Text); Width <= MaxPaddedWidth)
        Next.Width = std::max(Next.Width, Width);
    if (!IsBlank)
      Filled.push_back(std::move(Next));
  }
  return Filled;
}

Mark writeText(std::ostream &Out, const Table &T, const RowIndices &Rows,
               Palette Colours, std::optional<size_t> MaxWidth) {
  std::vector<FilledColumn> Filled = fillColumns(T, Rows);
  Mark Longest = Mark::Measured;
  for (size_t Line = 0; Line <= Rows.size(); ++Line) {
    std::string Output;
    size_t Start = 2;
    for (const auto &[Column, Texts, Width] : Filled) {
      std::string Text = Texts[Line];
      if (MaxWidth && Column == Filled.back().Column)
        Text = shorten(
            Text, std::max<size_t>(*MaxWidth - std::min(*MaxWidth, Start), 8));
      std::string Padding(Width - std::min(Width, countCharacters(Text)), ' ');
      bool IsFigure = Column->Align == TextColumn::Right;
      if (IsFigure)
        Longest = std::max(
            Longest, toMark(Text.starts_with('~'), Text.starts_with("~~")));
      Text = Colours.paint(Line == 0 ? Style::Bold : Column->Paint, Text);
      Start += Width + 2;
      Output += "  ";
      Output += IsFigure ? Padding + Text : Text + Padding;
    }
    absl::StripTrailingAsciiWhitespace(&Output);
    Out << Output << '\n';
  }
  return Longest;
}

} // namespace jitscope
