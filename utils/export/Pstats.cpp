//===- Pstats.cpp - The call graph, for Python's pstats -------------------===//
//
// The file is a dictionary in Python's marshal format. It maps (file, line,
// name) to (first calls, calls, self seconds, total seconds, callers). The
// callers map such keys to the same four figures, with the counts swapped.
//
//===----------------------------------------------------------------------===//

#include "analysis/tree/CallGraph.h"
#include "export/Exporters.h"
#include "export/Names.h"
#include "text/Text.h"

#include <bit>

namespace jitscope {

namespace {
class Marshal {
public:
  void beginDictionary() { Out += '{'; }
  void endDictionary() { Out += '0'; }
  void beginTuple(size_t Size) { append('(', Size, 4); }
  void addSeconds(uint64_t Ns) {
    append('g', std::bit_cast<uint64_t>(double(Ns) / 1e9), 8);
  }

  void addText(const std::string &Text) {
    append('u', Text.size(), 4);
    Out += Text;
  }

  /// As a count of 15-bit digits, and those.
  void addNumber(uint64_t Number) {
    append('l', (std::bit_width(Number) + 14) / 15, 4);
    for (; Number; Number >>= 15)
      appendBytes(Number & 0x7FFF, 2);
  }

  std::string Out;

private:
  void append(char Type, uint64_t Value, int Bytes) {
    Out += Type;
    appendBytes(Value, Bytes);
  }
  void appendBytes(uint64_t Value, int Bytes) {
    for (int I = 0; I < Bytes; ++I)
      Out += char(Value >> (8 * I));
  }
};
} // namespace

absl::StatusOr<std::string> exportPstats(Analysis &A) {
  std::vector<std::string> Names = makeDistinctNames(A);
  std::map<size_t, std::vector<Edge>> ByCallee;
  for (const Edge &E : computeEdges(A.getAskedTree(), Names.size()))
    ByCallee[E.Callee].push_back(E);
  if (ByCallee.empty())
    return absl::FailedPreconditionError(
        "no probed function ran, and pstats opens no empty file");

  Marshal File;
  auto AddKey = [&](size_t I) {
    const Subject &S = A.getAskedSubjects()[I];
    File.beginTuple(3);
    File.addText(S.File.empty() ? "~" : escapeControls(S.File));
    File.addNumber(S.Line);
    File.addText(Names[I]);
  };
  auto AddFigures = [&](size_t Size, uint64_t First, uint64_t Second,
                        const Edge &E) {
    File.beginTuple(Size);
    File.addNumber(First);
    File.addNumber(Second);
    File.addSeconds(E.SelfNs);
    File.addSeconds(E.TotalNs);
  };
  File.beginDictionary();
  for (const auto &[Callee, Edges] : ByCallee) {
    Edge Sum;
    for (const Edge &E : Edges)
      for (auto Figure :
           {&Edge::Calls, &Edge::FirstCalls, &Edge::SelfNs, &Edge::TotalNs})
        Sum.*Figure += E.*Figure;
    AddKey(Callee);
    AddFigures(5, Sum.FirstCalls, Sum.Calls, Sum);
    File.beginDictionary();
    for (const Edge &E : Edges)
      if (E.Caller) {
        AddKey(*E.Caller);
        AddFigures(4, E.Calls, E.FirstCalls, E);
      }
    File.endDictionary();
  }
  File.endDictionary();
  return std::move(File.Out);
}

} // namespace jitscope
