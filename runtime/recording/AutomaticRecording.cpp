//===- AutomaticRecording.cpp - Profiling a program that does not ask -----===//
//
// A program that is merely linked with the runtime is recorded from its first
// instrumented module or region to its exit.
//
//===----------------------------------------------------------------------===//

#include "runtime/recording/AutomaticRecording.h"
#include "runtime/os/Console.h"
#include "runtime/os/OutputPath.h"
#include "runtime/os/System.h"
#include "runtime/process/Process.h"
#include "runtime/process/RuntimeScope.h"
#include "runtime/recording/ProgramRun.h"

#include <charconv>
#include <cstring>
#include <filesystem>

namespace jitscope::runtime {

static std::filesystem::path getOutputPath() {
  const char *Chosen = getenv("JITSCOPE_OUTPUT");
  return resolveOutputPath(Chosen && *Chosen ? Chosen : "profile.jitscope",
                           "the profile");
}

static bool claimFirstRecording() {
  std::scoped_lock Lock(Process::get().Mutex);
  return !std::exchange(Process::get().HasEverRecorded, true);
}

static void keepTimelineIfAsked(Recording &Recorded) {
  const char *Asked = getenv("JITSCOPE_TIMELINE");
  if (!Asked || !*Asked)
    return;
  uint32_t Megabytes = 0;
  const char *End = Asked + strlen(Asked);
  if (std::from_chars(Asked, End, Megabytes).ptr != End) {
    Console().say({"jitscope: JITSCOPE_TIMELINE needs a size in MiB, not '",
                   Asked, "'\n"});
    return;
  }
  try {
    if (Megabytes)
      Recorded.keepTimeline(uint64_t(Megabytes) << 20);
  } catch (const std::bad_alloc &) {
    Console().say({"jitscope: no memory for a timeline of ", Asked, " MiB\n"});
  }
}

void startRecordingIfFirst() noexcept {
  RuntimeScope Scope;
  try {
    if (Scope.isNested() || !claimFirstRecording())
      return;
    std::filesystem::path Output = getOutputPath();
    auto Recorded = std::make_shared<Recording>();
    Recorded->setProperty("command", getProgramName());
    keepTimelineIfAsked(*Recorded);
    program::begin(
        Recorded,
        {.Profile = Output, .ShownProfile = Output, .AtExit = Ending::Normal});
  } catch (const std::exception &Error) {
    Console().say({"jitscope: not recording: ", Error.what(), "\n"});
  }
}

} // namespace jitscope::runtime
