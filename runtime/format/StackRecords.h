//===- StackRecords.h - Writing Python's stacks to the profile --*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_STACKRECORDS_H
#define JITSCOPE_RUNTIME_STACKRECORDS_H

#include "runtime/format/JsonLine.h"
#include "runtime/snapshot/ThreadSnapshot.h"

namespace jitscope::runtime {

void writeFrames(std::string &Out, const std::vector<Frame> &Frames);
void writeStacks(std::string &Out, const ThreadSnapshot &T, uint64_t OriginNs);

/// Leaves out NoFrame.
void addFrame(JsonLine &Line, uint32_t Frame);

} // namespace jitscope::runtime

#endif
