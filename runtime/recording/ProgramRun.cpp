//===- ProgramRun.cpp - The profile of a whole program --------------------===//

#include "runtime/recording/ProgramRun.h"
#include "runtime/os/AtomicFile.h"
#include "runtime/os/StatusLine.h"
#include "runtime/os/StopTheWorld.h"
#include "runtime/process/Guarded.h"
#include "runtime/recording/Crashes.h"
#include "runtime/recording/Keeper.h"
#include "schema/Message.h"

#include <cstring>

namespace jitscope::runtime::program {

namespace {
struct Run {
  std::shared_ptr<Recording> Recorded;
  Outputs Wanted;
  bool IsToStream = isStream(Wanted.Profile);
  /// Set if the profile goes to one, as with /dev/stderr.
  std::optional<WatchedDescriptor> Descriptor;
  Console Shown;
  pid_t Owner = getpid();
  std::atomic<bool> HasWithdrawnPage = false;
};
} // namespace

/// Never freed, as a signal handler may be using it.
static constinit std::atomic<Run *> CurrentRun = nullptr;

/// A crash writes no page, and an earlier run's would pass for this one's.
static void withdrawPage() {
  Run *Running = CurrentRun;
  if (!Running || Running->HasWithdrawnPage.exchange(true))
    return;
  const std::filesystem::path &Page = Running->Wanted.Page;
  std::error_code Missing;
  if (!is_regular_file(Page, Missing) || isStream(Page))
    return;
  if (writeAtomically(Page, "<!doctype html>\n<title>jitscope</title>\n"
                            "<p>The run that writes this page is still going, "
                            "or was cut short. To see what it has saved, use "
                            "<code>jitscope export --to html</code>.\n") != 0)
    remove(Page, Missing);
}

void begin(std::shared_ptr<Recording> Recorded, Outputs Wanted) {
  auto *Begun = new Run{std::move(Recorded), std::move(Wanted)};
  const Outputs &To = Begun->Wanted;
  if (std::optional<int> File = findDescriptor(To.Profile))
    Begun->Descriptor.emplace(*File);
  CurrentRun = Begun;
  if (!To.MayBeCancelled || Begun->IsToStream)
    withdrawPage();
  if (Begun->IsToStream)
    return;
  keeper::Plan Plan{.IsChild = To.IsChild,
                    .ShowsStatus = !To.Quiet && status_line::prepare(),
                    .BeforeEachSave = withdrawPage};
  // After SIGKILL, an earlier run's profile would pass for this one's too.
  if (std::error_code Missing;
      !To.MayBeCancelled && !To.IsChild && exists(To.Profile, Missing))
    Plan.FirstCheckpointAfterNs = 0;
  try {
    keeper::start(*Begun->Recorded, To.Profile, Plan);
  } catch (const std::system_error &Error) {
    Begun->Recorded->warn(
        Message(Code::NotKeptSaved, {strerror(Error.code().value())}).pack());
  }
  announceFatalSignals(To.Quiet ? nullptr : &Begun->Shown,
                       To.ShownProfile.c_str());
  saveOnFatalSignals();
}

/// Returns 0 or an errno value, and fills in \p Profile if there is memory.
static int save(const Run &Ended, Cause EndedBy, std::string &Profile) {
  try {
    Profile = Ended.Recorded->format(EndedBy);
    if (Ended.Descriptor && !Ended.Descriptor->isUnchanged())
      return EBADF;
    return writeAtomically(Ended.Wanted.Profile, Profile);
  } catch (const std::exception &) {
    return ENOMEM;
  }
}

void end(Cause EndedBy) {
  Run *Ended = CurrentRun;
  if (!Ended || Ended->Owner != getpid() || !CurrentRun.exchange(nullptr))
    return;
  const Outputs &To = Ended->Wanted;
  std::string Profile;
  auto Save = [&] { return save(*Ended, EndedBy, Profile); };
  // A stream may have no reader, and the user must be able to give up on it.
  int Error =
      Ended->IsToStream ? Save() : keeper::finish(*Ended->Recorded, Save);
  Ended->Recorded->removeChildren();

  // A child's standard error may be part of its results. Its parent finds the
  // file unfinished, and warns of that.
  if (Error && !To.IsChild)
    Ended->Shown.sayNotSaved(To.ShownProfile, Error);
  if (!Profile.empty())
    Ended->Shown.conclude(To.Command, Profile, To.Quiet, To.Page);
  if (!Error && !To.Quiet && !Ended->IsToStream)
    Ended->Shown.saySaved(To.ShownProfile);
}

void cancel() {
  if (Run *Cancelled = CurrentRun.exchange(nullptr))
    keeper::stop(*Cancelled->Recorded);
}

/// Runs after the program's own destructors and exit handlers.
__attribute__((destructor)) static void endAtExit() {
  if (const Run *Running = CurrentRun)
    guarded([&] {
      end(Running->Wanted.AtExit);
      return 0;
    });
}

Console getConsole() {
  const Run *Running = CurrentRun;
  return Running ? Running->Shown : Console();
}

void exitNow(int Status, Cause EndedBy) {
  haltOtherThreads(_exit, Status);
  guarded([&] {
    end(EndedBy);
    return 0;
  });
  _exit(Status);
}

} // namespace jitscope::runtime::program
