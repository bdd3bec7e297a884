//===- AutomaticRecording.h - Recording without being asked -----*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_AUTOMATICRECORDING_H
#define JITSCOPE_RUNTIME_AUTOMATICRECORDING_H

namespace jitscope::runtime {

/// Starts a recording that is saved at exit, unless there has ever been one.
void startRecordingIfFirst() noexcept;

} // namespace jitscope::runtime

#endif
