//===- SpanRecords.h - Writing the timeline to the profile ------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_SPANRECORDS_H
#define JITSCOPE_RUNTIME_SPANRECORDS_H

#include "runtime/snapshot/ThreadSnapshot.h"

namespace jitscope::runtime {

void writeSpans(std::string &Out, const ThreadSnapshot &T, uint64_t OriginNs);

} // namespace jitscope::runtime

#endif
