/*===- recorder.h - How a JIT controls the runtime ----------------*- C -*-===*\
|*
|* Every function may be called from any thread, and copies the strings that it
|* is given. Those that return int return 0 or an errno value.
|*
\*===----------------------------------------------------------------------===*/

#ifndef JITSCOPE_RECORDER_H
#define JITSCOPE_RECORDER_H

#include "jitscope/probes.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What all threads have done since some moment. Recordings may overlap. */
typedef struct jitscope_recording jitscope_recording;

/** Starts a recording, whose main thread is the caller's. Returns null if there
 *  is no memory for it. */
JITSCOPE_API jitscope_recording *jitscope_start(void) JITSCOPE_NOEXCEPT;

/** Ends a recording and frees it. Take a snapshot first. Calls that other
 *  threads are making with it finish, and later ones fail with EINVAL or null.
 */
JITSCOPE_API void
jitscope_stop(jitscope_recording *recording) JITSCOPE_NOEXCEPT;

/** Keeps individual calls from now on, in a buffer of `bytes`, or of 32 MiB if
 *  that is 0. Overlapping recordings share the buffer of the first. */
JITSCOPE_API int jitscope_keep_timeline(jitscope_recording *recording,
                                        uint64_t bytes) JITSCOPE_NOEXCEPT;

/** Stores a fact about the run. Reports use "command" as their title. */
JITSCOPE_API int jitscope_set_property(jitscope_recording *recording,
                                       const char *key,
                                       const char *value) JITSCOPE_NOEXCEPT;

/** Stores a message that every report of this recording shows. */
JITSCOPE_API int jitscope_warn(jitscope_recording *recording,
                               const char *text) JITSCOPE_NOEXCEPT;

/** Returns the profile so far, open calls included, as the null-terminated
 *  contents of a profile file. Release it with jitscope_free. Returns null if
 *  there is no memory for it. */
JITSCOPE_API char *
jitscope_snapshot(jitscope_recording *recording) JITSCOPE_NOEXCEPT;
JITSCOPE_API void jitscope_free(char *snapshot) JITSCOPE_NOEXCEPT;

/** Writes a snapshot. On failure, an earlier file at the path is left whole. */
JITSCOPE_API int jitscope_write(const char *snapshot,
                                const char *path) JITSCOPE_NOEXCEPT;

/** Keeps the recording saved at `path`, marked incomplete: every few seconds,
 * and when a signal that has no handler ends the process. It lasts until
 *  jitscope_stop, or a null `path`; write the final profile after that. Only
 * one recording can be kept at a time. */
JITSCOPE_API int jitscope_keep_saved(jitscope_recording *recording,
                                     const char *path) JITSCOPE_NOEXCEPT;

/** Makes a function known without a call, so that reports can say why it was
 *  skipped. `called_directly` says that compiled code may call it without going
 *  through a wrapper; if it never is, the wrappers' counts are its counts. */
JITSCOPE_API int jitscope_declare(const jitscope_function *function,
                                  int called_directly) JITSCOPE_NOEXCEPT;

/** Withdraws all such declarations, for a JIT that is about to replace its code
 *  under other options. It then declares those that still hold. */
JITSCOPE_API int jitscope_forget_skips(void) JITSCOPE_NOEXCEPT;

/** Puts a native function in the tree. `*wrapper` receives a function of the
 *  same type, which records a call around calling `address`. It lasts as long
 * as the process, and asking again gives the same one. The id is not used.
 *
 *  `type` reads like "double(i32, ptr)". The types are i8, i16, i32, i64, their
 *  unsigned forms u8 to u64, float, double, ptr, and void for the result. Any
 *  other gives EINVAL. */
JITSCOPE_API int jitscope_wrap(const jitscope_function *function, void *address,
                               const char *type,
                               void **wrapper) JITSCOPE_NOEXCEPT;

enum jitscope_cache {
  JITSCOPE_CACHE_OFF = 0,
  JITSCOPE_CACHE_HIT = 1,
  JITSCOPE_CACHE_MISS = 2,
  JITSCOPE_CACHE_UNCACHEABLE = 3
};

/** Opens a compilation on this thread, inside the one that is open, if any. Its
 *  time is not charged to the running function. `part` is null, or says which
 *  piece of the function is being compiled by itself. `phase` names the first
 *  phase. Only after success must jitscope_compile_end follow. */
JITSCOPE_API int jitscope_compile_begin(const jitscope_function *function,
                                        const char *part,
                                        const char *phase) JITSCOPE_NOEXCEPT;

/** Charges this thread's innermost compilation to `phase` from now on. */
JITSCOPE_API int jitscope_compile_phase(const char *phase) JITSCOPE_NOEXCEPT;

/** Closes this thread's innermost compilation. `cache` is a jitscope_cache, and
 *  `reason` explains it or is null. `error` is null if it succeeded. */
JITSCOPE_API int jitscope_compile_end(int cache, const char *reason,
                                      const char *error) JITSCOPE_NOEXCEPT;

#ifdef __cplusplus
}
#endif

#endif
