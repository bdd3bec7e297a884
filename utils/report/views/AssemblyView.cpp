//===- AssemblyView.cpp - Machine code, with its samples ------------------===//

#include "report/Columns.h"
#include "report/ForPeople.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"

#include <filesystem>

namespace jitscope {

static Table makeAssemblyTable(Analysis &A) {
  auto FormatOffset = [](const RowView &R) {
    return absl::StrFormat("%#x", R.getNumber("offset"));
  };
  Table T{
      .Fields = {"name", "signature", "symbol", "index", "offset",
                 "instruction", "file", "line", "samples"},
      .DefaultSort = "index",
      .Layout = {makeCountColumn("samples", "samples"),
                 {"offset", TextColumn::Right, FormatOffset, Style::Faint},
                 {"instruction", TextColumn::Left,
                  [](const RowView &R) { return R.getText("instruction"); }},
                 makeLocationColumn(),
                 makeNameColumn()}};
  for (const SampledCode &Sampled : A.getAssembly())
    for (size_t I = 0; I < Sampled.Samples.size(); ++I) {
      const Instruction &Each = Sampled.Code->Instructions[I];
      T.Rows.push_back(
          {{Sampled.Of->Name, Sampled.Of->Signature, Sampled.Code->Symbol,
            uint64_t(T.Rows.size()), Each.Offset, Each.Text, orNull(Each.File),
            orNull(Each.Line), Sampled.Samples[I]}});
    }
  return T;
}

/// Those near a sample, and those of innermost loops with a good part of them.
static std::vector<bool> chooseShown(const SampledCode &Sampled) {
  constexpr size_t Context = 3;
  const std::vector<Instruction> &All = Sampled.Code->Instructions;
  std::vector<uint64_t> ByLoop(Sampled.Code->Loops.size());
  std::vector<bool> IsShown(All.size());
  for (size_t I = 0; I < All.size(); ++I) {
    if (std::optional<size_t> Loop = All[I].Loop)
      ByLoop[*Loop] += Sampled.Samples[I];
    for (size_t Near = I - std::min(I, Context);
         Sampled.Samples[I] && Near < std::min(I + Context + 1, All.size());
         ++Near)
      IsShown[Near] = true;
  }
  for (const CompiledLoop &Each : Sampled.Code->Loops)
    if (Each.Parent)
      ByLoop[*Each.Parent] = 0;
  for (size_t I = 0; I < All.size(); ++I)
    if (std::optional<size_t> Loop = All[I].Loop;
        Loop && ByLoop[*Loop] > Sampled.AllSamples / 10)
      IsShown[I] = true;
  return IsShown;
}

using SourceTexts = std::map<Position, std::string>;

static SourceTexts collectSource(Analysis &A) {
  SourceTexts Texts;
  for (const Listing &Listed : A.getListings())
    for (const auto &[Number, Line] : Listed.Lines)
      if (Line.Text)
        Texts[{Listed.File, Number}] =
            std::string(absl::StripAsciiWhitespace(*Line.Text));
  return Texts;
}

static void writeCode(std::ostream &Out, const SampledCode &Sampled,
                      SourceTexts &Source, Palette Colours) {
  Out << Colours.paint(
             Style::Cyan,
             escapeControls(joinName(Sampled.Of->Name, Sampled.Of->Signature)))
      << "  " << formatCount(Sampled.AllSamples, "sample") << '\n';
  std::vector<bool> IsShown = chooseShown(Sampled);
  Position Last;
  for (size_t I = 0; I < IsShown.size(); ++I) {
    if (!IsShown[I]) {
      if (I == 0 || IsShown[I - 1])
        Out << Colours.paint(Style::Faint, "             ...") << '\n';
      continue;
    }
    const Instruction &Each = Sampled.Code->Instructions[I];
    if (Position At(Each.File, Each.Line); Each.Line && At != Last) {
      std::string Where = absl::StrFormat(
          "%s:%d  ", std::filesystem::path(Each.File).filename().string(),
          Each.Line);
      Out << Colours.paint(Style::Yellow, escapeControls(Where + Source[At]))
          << '\n';
      Last = At;
    }
    uint64_t Samples = Sampled.Samples[I];
    Out << absl::StrFormat("%7s %#8x  %s\n",
                           Samples ? formatShare(Samples, Sampled.AllSamples)
                                   : "",
                           Each.Offset, escapeControls(Each.Text));
  }
  Out << '\n';
}

static absl::Status writeAssembly(std::ostream &Out, Analysis &A,
                                  const Selection &Wanted, Palette Colours) {
  auto IsWanted = [&](const SampledCode &Each) {
    return matchesGlob(Each.Of->Name, Wanted.Filter);
  };
  // Ranking single instructions would tear the listings apart.
  if (Wanted.Top || !Wanted.Sort.empty() ||
      std::ranges::none_of(A.getAssembly(), IsWanted))
    return writeTable(Out, A, AssemblyView, Wanted, Colours);
  SourceTexts Source = collectSource(A);
  for (const SampledCode &Each : A.getAssembly())
    if (IsWanted(Each))
      writeCode(Out, Each, Source, Colours);
  Out << Colours.paint(Style::Faint, "A sample usually lands just after the "
                                     "instruction that took the time.")
      << '\n';
  return absl::OkStatus();
}

constexpr View AssemblyView = {
    .Name = "assembly",
    .Description = "annotated machine code, after run --explain",
    .MakeTable = makeAssemblyTable,
    .WhenEmpty =
        "No instruction was sampled. Use run --explain; IR needs line tables.",
    .WriteText = writeAssembly};

} // namespace jitscope
