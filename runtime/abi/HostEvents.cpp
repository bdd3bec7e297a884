//===- HostEvents.cpp - The part of host.h for what Python does -----------===//

#include "runtime/abi/host.h"
#include "runtime/os/Clock.h"
#include "runtime/process/Guarded.h"
#include "runtime/process/Process.h"
#include "runtime/python/PythonSampler.h"
#include "runtime/support/Roles.h"

#include <cwchar>

using namespace jitscope::runtime;

int __jitscope_sample_python(uint32_t MinorVersion, const char *OwnFolder,
                             const char *StandardLibrary, const char *Commands,
                             uint32_t CallersLine) noexcept {
  return guarded([&] {
    return python::PythonSampler::switchOn(
               MinorVersion, {OwnFolder, StandardLibrary, Commands},
               CallersLine)
               ? 0
               : ENOTSUP;
  });
}

void __jitscope_stop_sampling_python() noexcept {
  guarded([] {
    python::PythonSampler::switchOff();
    return 0;
  });
}

static int addActivityToThisThread(const jitscope_function &Described,
                                   uint64_t StartNs, uint64_t EndNs) {
  if (!ActiveTimeline || Locals.Unavailable)
    return 0;
  return guarded([&] {
    Thread &Self = Process::get().getThisThread();
    auto Known = Self.Activities.find(Described.id);
    if (Known == Self.Activities.end()) {
      std::scoped_lock Lock(Process::get().Mutex);
      uint32_t Index = Process::get().Functions.intern(Described);
      Known = Self.Activities.emplace(Described.id, Index).first;
    }
    if (Process::followTimeline(Self))
      Self.Spans.addActivity(Known->second, StartNs, EndNs);
    return 0;
  });
}

int __jitscope_add_activity(const jitscope_function *Described,
                            uint64_t StartNs, uint64_t EndNs) noexcept {
  return addActivityToThisThread(*Described, StartNs, EndNs);
}

void __jitscope_collecting(const wchar_t *Phase, void *) noexcept {
  static constexpr jitscope_function Collector = {
      .id = 1, .name = "garbage collection", .role = CollectorRole};
  // Collections do not overlap.
  static uint64_t StartNs;
  if (wcscmp(Phase, L"start") == 0)
    StartNs = now();
  else if (StartNs)
    addActivityToThisThread(Collector, std::exchange(StartNs, 0), now());
}

int __jitscope_compile_resume(const jitscope_function *Compiled,
                              const char *Part, const char *Phase) noexcept {
  bool Resumed = false;
  if (Locals.Recorded && !Locals.Unavailable)
    guarded([&] {
      std::scoped_lock Lock(Process::get().Mutex);
      Resumed = Locals.Recorded->Compilations.resume(
          Process::get().Functions.intern(*Compiled), Part, Phase, now());
      return 0;
    });
  return Resumed ? 0 : jitscope_compile_begin(Compiled, Part, Phase);
}

int __jitscope_compile_explain(const char *Cause,
                               const char *CacheReason) noexcept {
  if (!Locals.Recorded || Locals.Unavailable ||
      !Locals.Recorded->Compilations.isCompiling())
    return EINVAL;
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    Locals.Recorded->Compilations.explain(Cause, CacheReason);
    return 0;
  });
}

int __jitscope_compile_use(const jitscope_function *Owner, uint64_t Helper,
                           uint64_t Ns) noexcept {
  if (!Locals.Recorded || Locals.Unavailable ||
      !Locals.Recorded->Compilations.isCompiling())
    return EINVAL;
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    Locals.Recorded->Compilations.addUse(
        {Process::get().Functions.intern(*Owner), Helper, Ns});
    return 0;
  });
}

int __jitscope_add_origin(const jitscope_function *Generated,
                          const char *Variable, const char *File, uint32_t Line,
                          int IsInput) noexcept {
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    Process::get().Origins[{Generated->name, Generated->file}].insert(
        {IsInput != 0, File, Line, Variable});
    return 0;
  });
}

int __jitscope_note_thread_start(uint64_t SystemId, uint64_t StartNs,
                                 uint64_t BlockedNs) noexcept {
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    if (auto &Starts = Process::get().PythonThreads;
        Starts.size() < Process::MaxThreads)
      Starts[pid_t(SystemId)] = {StartNs, BlockedNs};
    return 0;
  });
}

int __jitscope_locate(uint64_t Where[3]) noexcept {
  if (Locals.Unavailable)
    return EDEADLK;
  return guarded([&] {
    Thread &Self = Process::get().getThisThread();
    Self.Tree.leaveForeignNode();
    Where[0] = Self.Index;
    Where[1] = Self.Tree.getCurrent().Index;
    Where[2] = Self.Compilations.getOpenIndex().value_or(0);
    return 0;
  });
}

template <typename ActionT> static int withTasks(ActionT Action) {
  if (Locals.Unavailable)
    return EDEADLK;
  return guarded([&] {
    Thread &Self = Process::get().getThisThread();
    std::scoped_lock Lock(Process::get().Mutex);
    Action(Self.TakingTurns, Self.Clock.now());
    return 0;
  });
}

int __jitscope_enter_task(uint64_t Id) noexcept {
  return withTasks([&](Tasks &All, uint64_t Now) { All.enter(Id, Now); });
}

int __jitscope_leave_task(int HasOpenRegions) noexcept {
  return withTasks(
      [&](Tasks &All, uint64_t Now) { All.leave(HasOpenRegions != 0, Now); });
}
