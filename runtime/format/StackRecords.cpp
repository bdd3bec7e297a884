//===- StackRecords.cpp - Writing Python's stacks to the profile ----------===//

#include "runtime/format/StackRecords.h"
#include "runtime/support/Arithmetic.h"

namespace jitscope::runtime {

void addFrame(JsonLine &Line, uint32_t Frame) {
  if (Frame != NoFrame)
    Line.number(field::Frame, Frame);
}

void writeFrames(std::string &Out, const std::vector<Frame> &Frames) {
  for (size_t I = 0; I < Frames.size(); ++I) {
    JsonLine Line = beginRecord(Out, record::Frame);
    Line.number(field::Id, I);
    if (Frames[I].Parent != NoFrame)
      Line.number(field::Parent, Frames[I].Parent);
    Line.number(field::Function, Frames[I].Function)
        .optionalNumber(field::Line, Frames[I].Line)
        .end();
  }
}

static void writeSightings(std::string &Out, std::span<const Sighting> Some,
                           uint64_t OriginNs) {
  std::vector<uint64_t> Numbers;
  for (const Sighting &Seen : Some)
    if (Seen.Frame != NoFrame)
      Numbers.insert(Numbers.end(), {Seen.Frame, minusOrZero(Seen.Ns, OriginNs),
                                     Seen.Weight.WeightNs, Seen.IsWaiting});
  beginRecord(Out, record::Sightings).numbers(field::List, Numbers).end();
}

void writeStacks(std::string &Out, const ThreadSnapshot &T, uint64_t OriginNs) {
  for (bool IsWaiting : {false, true})
    for (const auto &[Where, Total] :
         IsWaiting ? T.Stacks.Waiting : T.Stacks.Running) {
      JsonLine Line = beginRecord(Out, record::StackSample);
      addFrame(Line.number(field::Node, Where.first), Where.second);
      Line.number(field::Count, Total.Count)
          .number(field::WeightNs, Total.WeightNs)
          .flag(field::Waiting, IsWaiting)
          .end();
    }

  constexpr size_t PerRecord = 1024;
  for (std::span Rest = T.Sightings; !Rest.empty();) {
    size_t Count = std::min(Rest.size(), PerRecord);
    writeSightings(Out, Rest.first(Count), OriginNs);
    Rest = Rest.subspan(Count);
  }
}

} // namespace jitscope::runtime
