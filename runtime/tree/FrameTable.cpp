//===- FrameTable.cpp - The Python stacks that have been seen -------------===//

#include "runtime/tree/FrameTable.h"

namespace jitscope::runtime {

uint32_t FrameTable::enter(uint32_t Caller, uint32_t Function, uint32_t Line) {
  if (auto Found = Callees.find({Caller, Function, Line});
      Found != Callees.end())
    return Found->second;
  if (isFull())
    return NoFrame;

  uint32_t Same = Caller;
  bool PathIsRedundant = true;
  for (; Same != NoFrame && Frames[Same].Function != Function;
       Same = Frames[Same].Parent)
    PathIsRedundant &= Frames[Same].Repeats;

  Frame Entered{Caller, Function, Line, Same != NoFrame};
  if (Same != NoFrame && PathIsRedundant)
    Entered = {Frames[Same].Parent, Function, Line, Frames[Same].Repeats};
  std::tuple Key(Entered.Parent, Function, Line);
  if (!Callees.contains(Key)) {
    Frames.push_back(Entered);
    Callees[Key] = Frames.size() - 1;
  }
  return Callees[{Caller, Function, Line}] = Callees.at(Key);
}

} // namespace jitscope::runtime
