//===- Version1.h - Reading what the first format said in words -*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_VERSION1_H
#define JITSCOPE_PROFILE_VERSION1_H

#include "schema/Message.h"

namespace jitscope {

/// Version 1 stored a compilation's part and reason as sentences. This turns
/// those that the reports act on into their codes, and keeps the rest as text.
/// The words that are shown stay the same.
Message recogniseSentences(const Message &Stored);

} // namespace jitscope

#endif
