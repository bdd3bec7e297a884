//===- Crashes.cpp - Saving when a signal ends the program ----------------===//

#include "runtime/recording/Crashes.h"
#include "runtime/process/Process.h"
#include "runtime/recording/Keeper.h"

namespace jitscope::runtime {

namespace {
struct Announcement {
  const Console *Shown;
  const char *Path;
  pid_t Owner;
};

struct SignalStackGiver final : ThreadObserver {
  SignalStackGiver() { Process::get().addObserver(*this); }
  void threadStarted(Thread &Started) override {
    Started.StackForSignals.install();
  }
  void threadEnding(Thread &Ending) override {
    Ending.StackForSignals.remove();
  }
};
} // namespace

static Announcement Announced;

static void saveAndAnnounce(int Number) {
  int Error = keeper::saveBeforeDying({Ending::Signal, Number});
  if (Announced.Shown && Announced.Owner == getpid() && Error != ESRCH)
    Announced.Shown->say({"jitscope: ", getSignalName(Number),
                          Error ? "; could not save the profile to "
                                : "; saved the profile so far to ",
                          Announced.Path, "\n"});
}

void saveOnFatalSignals(bool AlsoHandledCrashes) {
  static SignalStackGiver Giver;
  catchFatalSignals(saveAndAnnounce, AlsoHandledCrashes);
  if (Locals.Recorded)
    Locals.Recorded->StackForSignals.install();
}

void announceFatalSignals(const Console *Shown, const char *Path) {
  Announced = {Shown, Path, getpid()};
}

void noteInterruptedCalls() {
  watchInterrupts([] {
    if (Thread *Self = Locals.Recorded)
      publish(Self->InterruptedIn, static_cast<const Node *>(Locals.Current));
  });
}

} // namespace jitscope::runtime
