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
#include "runtime/process/Guarded.h"
#include "runtime/process/Process.h"
#include "runtime/process/RuntimeScope.h"
#include "runtime/recording/ProgramRun.h"
#include "schema/Message.h"

#include <charconv>
#include <cstring>
#include <filesystem>
#include <pthread.h>
#include <unistd.h>

namespace jitscope::runtime {

/// Under "jitscope run", each process has a file in a folder of the command's.
static program::Outputs chooseOutputs() {
  const char *Chosen = getenv("JITSCOPE_OUTPUT");
  bool IsChosen = Chosen && *Chosen;
  if (const char *Folder = getenv("_JITSCOPE_FOLDER"); Folder && !IsChosen) {
    const std::string Extension = ".jitscope";
    std::string Path = Folder + ("/XXXXXX" + Extension);
    // If this fails, that run has ended, and this process is on its own.
    if (int File = mkstemps(Path.data(), int(Extension.size())); File >= 0) {
      close(File);
      return {.Profile = Path, .IsChild = true, .AtExit = Ending::Normal};
    }
  }
  std::filesystem::path Path =
      resolveOutputPath(IsChosen ? Chosen : "profile.jitscope", "the profile");
  return {.Profile = Path, .ShownProfile = Path, .AtExit = Ending::Normal};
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

static void warnOnFork(std::shared_ptr<Recording> Recorded) {
  static auto &Warned = *new std::shared_ptr(std::move(Recorded));
  // Handlers for the parent run in order, so the process's mutex is free again.
  pthread_atfork(
      nullptr,
      [] {
        guarded([] {
          Warned->warn(Message(Code::ForkNotFollowed).pack());
          return 0;
        });
      },
      nullptr);
}

void startRecordingIfFirst() noexcept {
  RuntimeScope Scope;
  try {
    if (Scope.isNested() || !claimFirstRecording())
      return;
    program::Outputs Wanted = chooseOutputs();
    auto Recorded = std::make_shared<Recording>();
    const char *Typed = Wanted.IsChild ? getenv("_JITSCOPE_COMMAND") : nullptr;
    Recorded->setProperty("command", Typed ? Typed : getProgramName());
    keepTimelineIfAsked(*Recorded);
    if (Wanted.IsChild)
      warnOnFork(Recorded);
    program::begin(Recorded, std::move(Wanted));
  } catch (const std::exception &Error) {
    Console().say({"jitscope: not recording: ", Error.what(), "\n"});
  }
}

} // namespace jitscope::runtime
