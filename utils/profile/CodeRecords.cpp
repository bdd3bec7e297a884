//===- CodeRecords.cpp - Reading what --explain keeps ---------------------===//

#include "profile/CodeRecords.h"
#include "schema/Records.h"

namespace jitscope {

void readLoop(Record &R, MachineCode &Code) {
  Code.Loops.push_back(
      {.Parent = R.getOptionalIndex(field::Parent, Code.Loops.size()),
       .Name = R.getText(field::Name),
       .Signature = R.getText(field::Signature),
       .File = R.getText(field::File),
       .Line = R.getPosition(field::Line),
       .IsVector = R.getFlag(field::Vector),
       .HasGathers = R.getFlag(field::Gathers),
       .IsShort = R.getFlag(field::Short)});
}

void readObstacle(Record &R, MachineCode &Code) {
  if (Code.Loops.empty())
    return R.reject("it comes before any loop");
  Code.Loops.back().Obstacles.push_back({.Kind = R.getText(field::Kind),
                                         .File = R.getText(field::File),
                                         .Line = R.getPosition(field::Line),
                                         .Within = R.getText(field::Within),
                                         .Name = R.getText(field::Name),
                                         .Text = R.getText(field::Text)});
}

void readInstruction(Record &R, MachineCode &Code) {
  uint64_t Offset = R.getPosition(field::Offset);
  if (!Code.Instructions.empty() && Offset <= Code.Instructions.back().Offset)
    return R.reject("its offset is out of order");
  Code.Instructions.push_back(
      {.Offset = Offset,
       .Text = R.getText(field::Text),
       .File = R.getText(field::File),
       .Line = R.getPosition(field::Line),
       .Loop = R.getOptionalIndex(field::Loop, Code.Loops.size())});
}

std::optional<size_t> findInstruction(const MachineCode &Code,
                                      uint64_t Offset) {
  auto Next = std::ranges::upper_bound(Code.Instructions, Offset, {},
                                       &Instruction::Offset);
  if (Next == Code.Instructions.begin())
    return std::nullopt;
  return Next - Code.Instructions.begin() - 1;
}

} // namespace jitscope
