//===- Handle.cpp - What a jitscope_recording is --------------------------===//

#include "runtime/recording/Handle.h"
#include "runtime/process/Process.h"
#include "runtime/recording/Keeper.h"

#include <bit>

namespace jitscope::runtime {

using OpenRecordings =
    std::map<jitscope_recording *, std::shared_ptr<Recording>>;

/// The caller holds the process's mutex. Like the process, they outlast static
/// destruction.
static OpenRecordings &getOpenRecordings() {
  static auto *Open = new OpenRecordings;
  return *Open;
}

jitscope_recording *openRecording() {
  static constinit std::atomic<uintptr_t> Opened = 0;
  std::shared_ptr<Recording> Started(new Recording, [](Recording *Ended) {
    // Another thread may have had it kept just as it was being closed.
    keeper::stop(*Ended);
    delete Ended;
  });
  auto *Handle = std::bit_cast<jitscope_recording *>(++Opened);
  std::scoped_lock Lock(Process::get().Mutex);
  getOpenRecordings().emplace(Handle, Started);
  return Handle;
}

std::shared_ptr<Recording> findRecording(jitscope_recording *Handle) {
  std::scoped_lock Lock(Process::get().Mutex);
  auto Found = getOpenRecordings().find(Handle);
  return Found == getOpenRecordings().end() ? nullptr : Found->second;
}

void closeRecording(jitscope_recording *Handle) {
  std::shared_ptr<Recording> Closed = findRecording(Handle);
  if (!Closed)
    return;
  keeper::stop(*Closed);
  std::scoped_lock Lock(Process::get().Mutex);
  getOpenRecordings().erase(Handle);
}

} // namespace jitscope::runtime
