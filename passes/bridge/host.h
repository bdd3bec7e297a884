//===- host.h - What only our Python package calls --------------*- C++ -*-===//

#ifndef JITSCOPE_BRIDGE_HOST_H
#define JITSCOPE_BRIDGE_HOST_H

#include "jitscope/bridge.h"

extern "C" {

/// Returns the records that __jitscope_explain_code takes, which last until the
/// next call. Null means that jitscope_bridge_lines_error says why not.
/// \p Bitcode was written between instrumenting and lowering. It and \p Object,
/// from which \p Lines was read, must be the same each time and outlive \p
/// Lines.
JITSCOPE_API const char *
__jitscope_bridge_explain(jitscope_lines *Lines, const char *Bitcode,
                          size_t BitcodeSize, const char *Object,
                          size_t ObjectSize, const char *Symbol);
}

#endif
