//===- LiveRecording.h - A recording by the shared runtime ------*- C++ -*-===//

#ifndef JITSCOPE_TEST_LIVERECORDING_H
#define JITSCOPE_TEST_LIVERECORDING_H

#include "Results.h"
#include "jitscope/recorder.h"

namespace jitscope::test {

class LiveRecording {
public:
  LiveRecording() = default;
  ~LiveRecording() { jitscope_stop(Handle); }
  LiveRecording(const LiveRecording &) = delete;
  LiveRecording &operator=(const LiveRecording &) = delete;

  Profile look() const {
    char *Snapshot = jitscope_snapshot(Handle);
    Profile Result = parse(Snapshot);
    jitscope_free(Snapshot);
    return Result;
  }

  Figures get(const std::string &Name) const { return getTotals(look())[Name]; }

private:
  jitscope_recording *Handle = jitscope_start();
};

} // namespace jitscope::test

#endif
