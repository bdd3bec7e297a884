//===- LineWriter.cpp - The profile's records of source lines -------------===//

#include "runtime/format/LineWriter.h"
#include "jitscope/lines.h"
#include "runtime/format/JsonLine.h"

#include <algorithm>

namespace jitscope::runtime {

static SourceKey getKey(const Function &F) { return {F.Name, F.File, F.Line}; }

using LineCounts = std::map<uint64_t, uint64_t>;

static std::map<SourceKey, LineCounts>
sumByLine(const ProcessSnapshot &Snapshot, const BlockCounts &Counts) {
  std::map<SourceKey, LineCounts> Sums;
  for (const auto &[Key, Known] : Snapshot.Sources)
    for (uint32_t Line : Known.CountableLines)
      Sums[Key].emplace(Line, 0);
  for (const auto &[Id, Counted] : Counts)
    if (const ControlFlow &Shape = Snapshot.Blocks.at(Id);
        Shape.isOfLines() && std::ranges::any_of(Counted, std::identity())) {
      LineCounts &Sum = Sums[getKey(Snapshot.Functions[Shape.Function])];
      for (size_t I = 0; I < Counted.size(); ++I)
        Sum[Shape.Blocks[I].Line] += Counted[I];
    }
  return Sums;
}

/// \p Code is a JITSCOPE_BRANCH of the function that starts at \p FirstLine.
static void writeBranch(std::string &Out, uint64_t FirstLine, uint64_t Code,
                        uint64_t Count) {
  uint64_t From = (Code - JITSCOPE_BRANCH(0, 0)) / (1U << 16);
  uint64_t To = Code % (1U << 16);
  beginRecord(Out, record::Branch)
      .number(field::Line, FirstLine + From - 1)
      .optionalNumber(field::To, To ? FirstLine + To - 1 : 0)
      .number(field::Count, Count)
      .end();
}

static void writeSource(std::string &Out, const SourceKey &Key,
                        const Source &Known, const LineCounts &Counts) {
  const auto &[Name, File, FirstLine] = Key;
  auto Starts = Counts.find(0);
  beginRecord(Out, record::Source)
      .text(field::Name, Name)
      .text(field::File, File)
      .number(field::Line, FirstLine)
      .optionalText(field::Text, Known.Text)
      .flag(field::Changed, Known.HasChanged)
      .optionalNumber(field::Starts,
                      Starts == Counts.end() ? 0 : Starts->second)
      .end();
  for (auto [Line, Count] : Counts)
    if (Line >= JITSCOPE_BRANCH(0, 0))
      writeBranch(Out, FirstLine, Line, Count);
    else if (Line)
      beginRecord(Out, record::Line)
          .number(field::Line, Line)
          .number(field::Count, Count)
          .end();
}

void writeLines(std::string &Out, const ProcessSnapshot &Snapshot,
                const BlockCounts &Counts) {
  std::map<SourceKey, LineCounts> Wanted;
  if (Snapshot.LineModes & JITSCOPE_COUNT_LINES)
    Wanted = sumByLine(Snapshot, Counts);
  std::map<const Explanation *, size_t> CodeIds;
  for (const Place &P : Snapshot.Places)
    if (P.Explained &&
        CodeIds.try_emplace(P.Explained.get(), CodeIds.size()).second)
      Out += P.Explained->Records;

  for (size_t I = 0; I < Snapshot.Places.size(); ++I) {
    const Place &P = Snapshot.Places[I];
    JsonLine Line = beginRecord(Out, record::Place);
    Line.number(field::Id, I)
        .number(field::Function, P.Function)
        .text(field::File, P.File)
        .number(field::Line, P.Line);
    if (P.InlinedAt)
      Line.number(field::InlinedAt, *P.InlinedAt);
    if (P.Does)
      Line.text(field::Work, WorkNames[size_t(*P.Does)]);
    if (P.Explained)
      Line.number(field::Code, CodeIds[P.Explained.get()])
          .number(field::Offset, P.Address - P.Explained->Start);
    Line.end();
    Wanted.try_emplace(getKey(Snapshot.Functions[P.Function]));
  }
  for (const auto &[Key, Counted] : Wanted) {
    auto Known = Snapshot.Sources.find(Key);
    writeSource(Out, Key,
                Known == Snapshot.Sources.end() ? Source() : Known->second,
                Counted);
  }
}

} // namespace jitscope::runtime
