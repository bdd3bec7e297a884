//===- NativeWrapper.h - Probes around code that no pass saw ----*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_NATIVEWRAPPER_H
#define JITSCOPE_RUNTIME_NATIVEWRAPPER_H

#include "jitscope/probes.h"

#include <string_view>

namespace jitscope::runtime {

/// See jitscope_wrap. The caller holds the process's mutex.
void *getNativeWrapper(const jitscope_function &Function, void *Address,
                       std::string_view Type);

} // namespace jitscope::runtime

#endif
