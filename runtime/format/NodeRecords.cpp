//===- NodeRecords.cpp - Writing a call tree to the profile ---------------===//

#include "runtime/format/NodeRecords.h"
#include "runtime/format/JsonLine.h"
#include "runtime/format/StackRecords.h"

namespace jitscope::runtime {

static void writeNode(std::string &Out, size_t Id, const NodeSnapshot &N,
                      const Extra::Figures &Extras, bool IsOpen) {
  JsonLine Line = beginRecord(Out, record::Node);
  Line.number(field::Id, Id);
  if (N.Parent)
    Line.number(field::Parent, *N.Parent)
        .number(field::Function, N.Function)
        .number(field::Calls, N.Calls)
        .number(field::TimedCalls, N.TimedCalls);
  if (N.Target != Id)
    Line.number(field::FoldsInto, N.Target);
  addFrame(Line, N.Site);
  Line.optionalNumber(field::ExactNs, N.ExactNs)
      .optionalNumber(field::SharedNs, N.SharedNs)
      .optionalNumber(field::Launcher, N.Launcher)
      .optionalNumber(field::Serves, N.Serves)
      .flag(field::Estimated, N.IsEstimated)
      .flag(field::Brief, N.IsBrief)
      .flag(field::Open, IsOpen);
  constexpr std::string_view ExtraNames[Extra::Count] = {
      field::DispatchNs, field::Allocations,  field::AllocatedBytes,
      field::WorkNs,     field::BusiestNs,    field::ImbalanceNs,
      field::LentNs,     field::SuspendedNs,  field::LiveBytes,
      field::LiveCalls,  field::TalliedCalls, field::SmallCalls};
  for (size_t I = 0; I < Extra::Count; ++I)
    Line.optionalNumber(ExtraNames[I], Extras[I]);
  Line.end();
}

/// Whether a list of nodes has room for all of its figures.
static bool isPlain(size_t Id, const NodeSnapshot &N) {
  return N.Parent && N.Target == Id && N.Site == NoFrame && !N.SharedNs &&
         !N.Launcher && !N.IsEstimated && !N.IsBrief;
}

void writeNodes(std::string &Out, const ThreadSnapshot &T) {
  // People can read a record for each node, but it is five times as long.
  constexpr size_t ReadableNodes = 1000;
  constexpr size_t NumbersPerRecord = size_t(5) * 1024;
  std::vector<uint64_t> Numbers;
  auto Flush = [&] {
    if (!Numbers.empty())
      beginRecord(Out, record::Nodes).numbers(field::List, Numbers).end();
    Numbers.clear();
  };

  auto NextExtras = T.Extras.begin();
  for (size_t I = 0; I < T.Nodes.size(); ++I) {
    const NodeSnapshot &N = T.Nodes[I];
    bool HasExtras = NextExtras != T.Extras.end() && NextExtras->first == I;
    if (I < ReadableNodes || HasExtras || T.OpenNode == I || !isPlain(I, N)) {
      Flush();
      writeNode(Out, I, N, HasExtras ? NextExtras++->second : Extra::Figures(),
                T.OpenNode == I);
      continue;
    }
    for (uint64_t Number :
         {uint64_t(N.Parent.value_or(0)), uint64_t(N.Function), N.Calls,
          N.TimedCalls, N.ExactNs})
      Numbers.push_back(Number);
    if (Numbers.size() == NumbersPerRecord)
      Flush();
  }
  Flush();
}

} // namespace jitscope::runtime
