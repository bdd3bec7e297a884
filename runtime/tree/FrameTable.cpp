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

  uint32_t Entered = Frames.size();
  if (Same != NoFrame && PathIsRedundant)
    Entered = enter(Frames[Same].Parent, Function, Line);
  else
    Frames.push_back({Caller, Function, Line, Same != NoFrame});
  return Callees[{Caller, Function, Line}] = Entered;
}

} // namespace jitscope::runtime
