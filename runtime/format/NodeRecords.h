//===- NodeRecords.h - Writing a call tree to the profile -------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_NODERECORDS_H
#define JITSCOPE_RUNTIME_NODERECORDS_H

#include "runtime/snapshot/ThreadSnapshot.h"

namespace jitscope::runtime {

void writeNodes(std::string &Out, const ThreadSnapshot &T);

} // namespace jitscope::runtime

#endif
