//===- Host.h - Entry points for jitscope's own hosts -----------*- C++ -*-===//
//
// The Python package and the IR runner call these. They are no part of the
// public ABI. Those that return int return 0 or an errno value.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_HOST_H
#define JITSCOPE_RUNTIME_HOST_H

#include "jitscope/recorder.h"

extern "C" {

//===-- A run of a whole program ------------------------------------------===//

/// Fills in a path's placeholders, and checks that it can be written. Returns
/// the path, or the cause of a failure. Release it with jitscope_free.
JITSCOPE_API char *__jitscope_resolve_output(const char *Pattern,
                                             int *Failed) noexcept;

/// These are program::begin, end and exitNow of ProgramRun.h.
JITSCOPE_API int __jitscope_begin_run(jitscope_recording *Active,
                                      const char *Path, const char *ShownPath,
                                      const char *Page, const char *Command,
                                      int Quiet, int IsChild) noexcept;
JITSCOPE_API void __jitscope_end_run(const char *Cause) noexcept;
JITSCOPE_API void __jitscope_exit_now(int Status, const char *Cause) noexcept;

/// Saves the run so far, and goes on with it. \p Cause must last.
JITSCOPE_API int __jitscope_save_now(const char *Cause) noexcept;

/// Writes to standard error, unless that has changed since the run began.
JITSCOPE_API void __jitscope_say(const char *Text) noexcept;

/// Takes back the fatal signals whose handlers the program has removed, and
/// notes where each Ctrl-C finds the program.
JITSCOPE_API int __jitscope_catch_signals(int AlsoHandledCrashes) noexcept;

/// Like jitscope_snapshot, of a run that \p Cause has cut short.
JITSCOPE_API char *__jitscope_snapshot_incomplete(jitscope_recording *Active,
                                                  const char *Cause) noexcept;

//===-- Child processes ---------------------------------------------------===//

/// Every snapshot takes in the profiles in this folder, and the end of the run
/// removes it.
JITSCOPE_API int __jitscope_add_children(jitscope_recording *Active,
                                         const char *Folder) noexcept;

/// Snapshots warn if this child's file has gone.
JITSCOPE_API int __jitscope_expect_child(jitscope_recording *Active,
                                         const char *Path) noexcept;

/// Python warns of a fork in a process with threads, so ours end meanwhile.
JITSCOPE_API void __jitscope_before_fork() noexcept;
JITSCOPE_API void __jitscope_after_fork() noexcept;

//===-- What Python does --------------------------------------------------===//

/// Puts something that has just ended on the timeline, and not in the tree.
JITSCOPE_API int __jitscope_add_activity(const jitscope_function *Described,
                                         uint64_t StartNs,
                                         uint64_t EndNs) noexcept;

/// An item of gc.callbacks. One written in Python could receive the user's
/// Ctrl-C, which the collector would then ignore.
JITSCOPE_API void __jitscope_collecting(const wchar_t *Phase, void *) noexcept;

/// Like jitscope_compile_begin. But if the compilation that ended last on this
/// thread was of the same function, this goes on with it, as the new `Part`.
JITSCOPE_API int __jitscope_compile_resume(const jitscope_function *Compiled,
                                           const char *Part,
                                           const char *Phase) noexcept;

/// Fills in this thread's index, its current node and its open compilation.
JITSCOPE_API int __jitscope_locate(uint64_t Where[3]) noexcept;

/// These are Tasks::enter and leave of Tasks.h.
JITSCOPE_API int __jitscope_enter_task(uint64_t Id) noexcept;
JITSCOPE_API int __jitscope_leave_task(int HasOpenRegions) noexcept;

//===-- XLA's trace -------------------------------------------------------===//

/// Fills \p Found with the numbers of events, calls and kernels.
JITSCOPE_API int __jitscope_import_xla(jitscope_recording *const *Recordings,
                                       uint64_t RecordingCount,
                                       const char *Serialised, uint64_t Size,
                                       uint64_t Found[3]) noexcept;

JITSCOPE_API uint64_t __jitscope_read_program_id(const char *Module,
                                                 uint64_t Size) noexcept;

/// Says that XLA holds calls which a checkpoint cannot see.
JITSCOPE_API int __jitscope_expect_imports(jitscope_recording *Active) noexcept;

/// Says why some of XLA's calls were not traced, so that no count is exact.
JITSCOPE_API int __jitscope_lose_xla_calls(jitscope_recording *Active,
                                           const char *Reason) noexcept;
}

#endif
