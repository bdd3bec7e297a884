//===- CompileStatus.h - Showing what is compiling --------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_COMPILESTATUS_H
#define JITSCOPE_RUNTIME_COMPILESTATUS_H

namespace jitscope::runtime {

/// Names an open compilation in the status line, or hides that if there is
/// none. The caller must have all signals blocked.
void updateCompileStatus();

} // namespace jitscope::runtime

#endif
