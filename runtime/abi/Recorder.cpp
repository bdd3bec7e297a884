//===- Recorder.cpp - The C ABI of recorder.h -----------------------------===//

#include "jitscope/recorder.h"
#include "runtime/abi/NativeWrapper.h"
#include "runtime/abi/host.h"
#include "runtime/os/AtomicFile.h"
#include "runtime/os/Clock.h"
#include "runtime/os/Stream.h"
#include "runtime/process/Guarded.h"
#include "runtime/process/OwnStack.h"
#include "runtime/process/Process.h"
#include "runtime/recording/Crashes.h"
#include "runtime/recording/Handle.h"
#include "runtime/recording/Keeper.h"
#include "runtime/support/Roles.h"

#include <cstring>

using namespace jitscope;
using namespace jitscope::runtime;

/// Guarded, with the mutex held and this thread's compilations at hand. The
/// action ends the open phase, if there is one.
template <typename ActionT> static int withCompileLog(ActionT Action) {
  if (Locals.Unavailable)
    return EDEADLK;
  return guarded([&] {
    Process &Shared = Process::get();
    Thread &Self = Shared.getThisThread();
    bool HasTimeline = Process::followTimeline(Self);
    std::scoped_lock Lock(Shared.Mutex);
    uint64_t Now = now();
    if (HasTimeline && Self.Compilations.isCompiling()) {
      auto [Name, SinceNs] = Self.Compilations.getOpenPhase();
      Function Phase{.Name = Name, .Role = PhaseRole};
      Self.Spans.addActivity(Shared.Functions.intern(Phase), SinceNs, Now);
    }
    return Action(Self.Compilations, Now);
  });
}

jitscope_recording *jitscope_start() noexcept {
  if (Locals.Unavailable)
    return nullptr;
  jitscope_recording *Started = nullptr;
  guarded([&] {
    Started = openRecording();
    return 0;
  });
  return Started;
}

void jitscope_stop(jitscope_recording *Active) noexcept {
  guarded([&] {
    closeRecording(Active);
    return 0;
  });
}

int jitscope_keep_timeline(jitscope_recording *Active,
                           uint64_t Bytes) noexcept {
  constexpr uint64_t DefaultBytes = 32 << 20;
  return withRecording(Active, [&](Recording &R) {
    R.keepTimeline(Bytes ? Bytes : DefaultBytes);
  });
}

int jitscope_set_property(jitscope_recording *Active, const char *Key,
                          const char *Value) noexcept {
  if (!Key || !Value)
    return EINVAL;
  return withRecording(Active,
                       [&](Recording &R) { R.setProperty(Key, Value); });
}

int jitscope_warn(jitscope_recording *Active, const char *Text) noexcept {
  if (!Text)
    return EINVAL;
  return withRecording(Active, [&](Recording &R) { R.warn(Text); });
}

char *jitscope_snapshot(jitscope_recording *Active) noexcept {
  return __jitscope_snapshot_incomplete(Active, int(Ending::Normal));
}

char *__jitscope_snapshot_incomplete(jitscope_recording *Active,
                                     int How) noexcept {
  char *Contents = nullptr;
  withRecording(Active, [&](Recording &R) {
    Contents = strdup(R.format(Ending(How)).c_str());
  });
  return Contents;
}

void jitscope_free(char *Snapshot) noexcept { free(Snapshot); }

int jitscope_write(const char *Snapshot, const char *Path) noexcept {
  if (!Snapshot || !Path)
    return EINVAL;
  return guarded([&] { return writeAtomically(Path, Snapshot); });
}

int jitscope_keep_saved(jitscope_recording *Active, const char *Path) noexcept {
  return withRecording(Active, [&](Recording &R) {
    if (!Path) {
      keeper::stop(R);
    } else if (!isStream(Path)) {
      keeper::start(R, std::filesystem::absolute(Path));
      saveOnFatalSignals();
    }
  });
}

int jitscope_declare(const jitscope_function *Declared,
                     int CalledDirectly) noexcept {
  if (!Declared)
    return EINVAL;
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    Process::get().Functions.intern(*Declared, CalledDirectly != 0);
    return 0;
  });
}

int jitscope_forget_skips() noexcept {
  return guarded([] {
    std::scoped_lock Lock(Process::get().Mutex);
    Process::get().Functions.forgetSkips();
    return 0;
  });
}

int jitscope_wrap(const jitscope_function *Wrapped, void *Address,
                  const char *Type, void **Wrapper) noexcept {
  if (!Wrapped || !Address || !Type || !Wrapper)
    return EINVAL;
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    *Wrapper = getNativeWrapper(*Wrapped, Address, Type);
    return 0;
  });
}

int jitscope_compile_begin(const jitscope_function *Compiled, const char *Part,
                           const char *Phase) noexcept {
  if (!Compiled || !Phase)
    return EINVAL;
  return withCompileLog([&](CompileLog &Log, uint64_t Now) {
    Log.begin(Process::get().Functions.intern(*Compiled), copyOrEmpty(Part),
              Phase, Now, Log.isCompiling() ? NoFrame : findOwnFrame());
    return 0;
  });
}

int jitscope_compile_phase(const char *Phase) noexcept {
  return withCompileLog([&](CompileLog &Log, uint64_t Now) {
    if (!Phase || !Log.isCompiling())
      return EINVAL;
    Log.setPhase(Phase, Now);
    return 0;
  });
}

int jitscope_compile_end(int Cache, const char *Reason,
                         const char *Error) noexcept {
  return withCompileLog([&](CompileLog &Log, uint64_t Now) {
    if (!Log.isCompiling())
      return EINVAL;
    Log.end({Cache, copyOrEmpty(Reason), copyOrEmpty(Error)}, Now);
    return 0;
  });
}
