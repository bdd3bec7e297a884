//===- Strip.h - Remove probes again ----------------------------*- C++ -*-===//

#ifndef JITSCOPE_LOWER_STRIP_H
#define JITSCOPE_LOWER_STRIP_H

#include "llvm/IR/Module.h"

namespace jitscope {

/// Deletes the opaque probes, so that \p M can run without the runtime.
void stripProbes(llvm::Module &M);

} // namespace jitscope

#endif
