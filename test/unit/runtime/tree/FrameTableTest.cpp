//===- FrameTableTest.cpp -------------------------------------------------===//

#include "runtime/tree/FrameTable.h"
#include "runtime/process/Samples.h"

#include <gtest/gtest.h>

using namespace jitscope::runtime;

/// Each letter is a function. Returns the stack as the table has it.
static std::string fold(const std::string &Stack) {
  FrameTable Table;
  uint32_t Innermost = NoFrame;
  for (char Function : Stack)
    Innermost = Table.enter(Innermost, Function, 1);
  std::string Folded;
  for (; Innermost != NoFrame; Innermost = Table.getAll()[Innermost].Parent)
    Folded.insert(0, 1, char(Table.getAll()[Innermost].Function));
  return Folded;
}

TEST(FrameTable, FoldsRecursionAndLosesNoFunction) {
  EXPECT_EQ(fold("maaaab"), "mab");
  EXPECT_EQ(fold("aba"), "aba");
  EXPECT_EQ(fold("abababc"), "abc");
}

TEST(FrameTable, KeepsTheStacksThatItHasOnceItIsFull) {
  FrameTable Table;
  for (uint32_t Line = 0; Line < FrameTable::MaxFrames; ++Line)
    Table.enter(NoFrame, 0, Line);
  EXPECT_EQ(Table.enter(NoFrame, 1, 0), NoFrame);
  EXPECT_EQ(Table.enter(NoFrame, 0, 7), 7U);
}

TEST(SightingLog, CoversALongRunInBoundedRoom) {
  constexpr uint64_t Count = 16 * SightingLog::MaxSightings;
  SightingLog Log;
  for (uint64_t Ns = 0; Ns < Count; ++Ns)
    Log.add({.Ns = Ns, .Weight = {1, 10}});
  EXPECT_LT(Log.find(0, Count).size(), SightingLog::MaxSightings);
  for (uint64_t StartNs : {uint64_t(0), Count / 2}) {
    SampleTotal Half;
    for (const Sighting &Seen : Log.find(StartNs, StartNs + (Count / 2)))
      Half += Seen.Weight;
    EXPECT_EQ(Half.WeightNs, 10 * Count / 2);
  }
}
