//===- Handle.h - What a jitscope_recording is ------------------*- C++ -*-===//
//
// One thread may stop a recording while another is saving it. So a handle is
// not an address but a number, which is never given out again.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_HANDLE_H
#define JITSCOPE_RUNTIME_HANDLE_H

#include "jitscope/recorder.h"
#include "runtime/process/Guarded.h"
#include "runtime/recording/Recording.h"

namespace jitscope::runtime {

jitscope_recording *openRecording();

/// Null if it has been closed.
std::shared_ptr<Recording> findRecording(jitscope_recording *Handle);

/// The recording ends when the last call that is using it has returned.
void closeRecording(jitscope_recording *Handle);

/// Guarded, with the recording at hand. Returns EINVAL if it has been closed.
template <typename ActionT>
int withRecording(jitscope_recording *Handle, ActionT Action) {
  return guarded([&] {
    std::shared_ptr<Recording> Found = findRecording(Handle);
    if (Found)
      Action(*Found);
    return Found ? 0 : EINVAL;
  });
}

} // namespace jitscope::runtime

#endif
