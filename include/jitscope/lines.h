/*===- lines.h - Time and counts per source line ------------------*- C -*-===*\
|*
|* As in recorder.h, every function copies what it is given, and returns 0 or an
|* errno value.
|*
\*===----------------------------------------------------------------------===*/

#ifndef JITSCOPE_LINES_H
#define JITSCOPE_LINES_H

#include "jitscope/probes.h"

#ifdef __cplusplus
extern "C" {
#endif

enum jitscope_line_mode {
  /** Sample the program counter of threads that run probed code. */
  JITSCOPE_SAMPLE_LINES = 1,
  /** Report the lines of jitscope_add_source. Code counts them as it would
   *  blocks, with null names; line 0 stands for a start of the function. */
  JITSCOPE_COUNT_LINES = 2
};

/** Where lines are counted, this may take the place of a line. It then stands
 *  for a branch, which is one of several ways to go on from the line `from`.
 *  Both numbers count the function's first line as 1, and are below 32768.
 *  A `to` of 0 leaves the function. */
#define JITSCOPE_BRANCH(from, to) (1U << 31 | (from) << 16 | (to))

/** Takes a sum of modes, which holds for all recordings until the next call.
 *  Turning counting on forgets the countable lines that were given before. */
JITSCOPE_API int jitscope_set_line_modes(int modes) JITSCOPE_NOEXCEPT;

/** A line of a function, in one of the places where that was inlined. */
typedef struct jitscope_place {
  const jitscope_function *function;
  const char *file;
  uint32_t line;
  /** 0, or one more than the index of an earlier place. */
  uint32_t inlined_at;
} jitscope_place;

/** Instructions from `offset` up to the next range. */
typedef struct jitscope_range {
  uint32_t offset;
  /** One more than the index of their place, or 0 if they have none. */
  uint32_t place;
} jitscope_range;

/** One section of machine code. */
typedef struct jitscope_code {
  /** A function in it, whose address gives away the section's. */
  const char *symbol;
  uint64_t symbol_offset;
  uint64_t size;
  const jitscope_place *places;
  uint64_t place_count;
  /** In order of their offsets. */
  const jitscope_range *ranges;
  uint64_t range_count;
} jitscope_code;

/** Says that `code` has been loaded, in place of anything that it overlaps. */
JITSCOPE_API int jitscope_add_code(const jitscope_code *code,
                                   uint64_t symbol_address) JITSCOPE_NOEXCEPT;

/** The instructions of one function, within a section of code. */
typedef struct jitscope_extent {
  const char *symbol;
  /** What people are shown. */
  const char *name;
  uint64_t offset;
  uint64_t size;
} jitscope_extent;

/** Appends a function of `code` to the two files from which Linux's perf learns
 *  of jitted code. It must be linked and readable, and should not have run yet.
 *  This needs no recording. */
JITSCOPE_API int
jitscope_add_to_perf(const jitscope_code *code, uint64_t symbol_address,
                     const jitscope_extent *function) JITSCOPE_NOEXCEPT;

/** Stores a function's text, which starts at its line, and the lines of it that
 *  can be counted. Only the function's name, file and line are used. */
JITSCOPE_API int jitscope_add_source(const jitscope_function *function,
                                     const char *text, const uint32_t *lines,
                                     uint64_t line_count) JITSCOPE_NOEXCEPT;

#ifdef __cplusplus
}
#endif

#endif
