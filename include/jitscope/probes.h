/*===- probes.h - What instrumented code needs from the runtime ---*- C -*-===*\
|*
|* The only place where the passes and the runtime meet. The passes take every
|* offset from these declarations, so the ABI exists in one copy.
|*
\*===----------------------------------------------------------------------===*/

#ifndef JITSCOPE_PROBES_H
#define JITSCOPE_PROBES_H

#include <stdint.h>

#define JITSCOPE_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define JITSCOPE_NOEXCEPT noexcept
extern "C" {
#else
#define JITSCOPE_NOEXCEPT
#endif

/** Changes when code from an older pass could not run with this runtime. */
#define JITSCOPE_PROBE_ABI_VERSION 1

/** What a piece of code is to the function that its descriptor names. */
enum jitscope_role {
  /** The function itself. */
  JITSCOPE_ROLE_BODY = 0,
  /** A wrapper that calls the body once, on behalf of uncompiled code. */
  JITSCOPE_ROLE_ENTRY = 1,
  /** A wrapper that calls the body any number of times. */
  JITSCOPE_ROLE_LOOP = 2,
  /** The JIT's own support code. It is compiled, but is no user's function. */
  JITSCOPE_ROLE_INTERNAL = 3,
  /** Several functions that are compiled together. */
  JITSCOPE_ROLE_MODULE = 4,
  /** Launches a parallel loop of the function. The line is the loop's own. */
  JITSCOPE_ROLE_LAUNCHER = 5,
  /** Chooses a function and calls it. Its time until then is that function's
   *  dispatch time, and is not jitted time. */
  JITSCOPE_ROLE_DISPATCH = 6,
  /** A named stretch of the program: see regions.h. */
  JITSCOPE_ROLE_REGION = 7,
  /** A call that takes the global interpreter lock of Python. Reports show it
   *  as part of its caller. All such calls share one description, whose id is
   *  this same value. */
  JITSCOPE_ROLE_GIL_WAIT = 8
};

/** Describes a function. The runtime copies it; any string may be null. */
typedef struct jitscope_function {
  /** A hash of the name, signature, file, line and role; never 0 in a probe. */
  uint64_t id;
  const char *name;
  const char *signature;
  const char *symbol;
  const char *file;
  /** Why some or all of its calls pass no probe, or null. */
  const char *skipped;
  uint32_t line;
  /** A jitscope_role. */
  uint32_t role;
} jitscope_function;

typedef struct jitscope_block {
  const char *name;
  const char *file;
  uint64_t line;
} jitscope_block;

/** Describes a function's basic blocks. The runtime copies it. */
typedef struct jitscope_blocks {
  /** A hash of the function's id and its control flow; never 0. Copies of a
   *  function that were optimised differently must not share counters. */
  uint64_t id;
  const jitscope_function *function;
  const jitscope_block *blocks;
  /** At most JITSCOPE_MAX_BLOCKS. */
  uint64_t count;
} jitscope_blocks;
#define JITSCOPE_MAX_BLOCKS (1 << 20)

/** A tally counts the calls that one piece of machine code has inlined, without
 *  moving through the tree. Each thread has its counters for each node that was
 *  current when the code began. A row says what a counter stands for. */
enum jitscope_row_kind {
  /** A probed function, which is listed only as the caller of later rows. */
  JITSCOPE_ROW_CALLER = 0,
  /** A probed function that calls no code with probes of its own. While its
   *  counter has JITSCOPE_TALLY_ON set, so have those of its callees, and a
   * call adds 1 to the counter in place of passing its probes. */
  JITSCOPE_ROW_LEAF = 1,
  /** A function without probes, called `times` for each step of the counter. */
  JITSCOPE_ROW_SMALL = 2,
  /** A jitscope_blocks, whose blocks have that counter and the next ones. */
  JITSCOPE_ROW_BLOCKS = 3,
  /** One block of a jitscope_blocks, whose index takes the place of `caller`.
   *  It is entered `times` for each step of the counter. */
  JITSCOPE_ROW_BLOCK = 4
};
#define JITSCOPE_TALLY_ON (UINT64_C(1) << 63)

typedef struct jitscope_tally_row {
  /** A jitscope_function, or a jitscope_blocks. */
  const void *subject;
  /** A jitscope_row_kind. */
  uint32_t kind;
  /** 0 for the current node, or one more than the index of an earlier row. */
  uint32_t caller;
  uint32_t counter;
  uint32_t times;
} jitscope_tally_row;

/** Describes a tally. The runtime copies it. */
typedef struct jitscope_tally {
  /** A hash of the rows; never 0. */
  uint64_t id;
  const jitscope_tally_row *rows;
  uint32_t row_count;
  /** At most JITSCOPE_MAX_BLOCKS. */
  uint32_t counter_count;
} jitscope_tally;

/** The part of a call-tree node that lowered probes use. Entry does this:
 *
 *     caller = *slot;
 *     child = caller->children[id & caller->mask];
 *     if (child->counted_id != id) return __jitscope_enter_slow(function);
 *     ++child->calls;
 *     *slot = child->target;
 *     return caller;
 *
 * A tally is found in the same table, by its id, and has its own `counters`.
 * No pointer is ever null, and no node or table is ever freed.
 */
typedef struct jitscope_node {
  /** The function's id, or 0 while its calls must go to the runtime. */
  uint64_t counted_id;
  uint64_t calls;
  /** The node itself, or the ancestor that a recursive call folds into. */
  struct jitscope_node *target;
  uint64_t mask;
  struct jitscope_node **children;
  /** What __jitscope_counters last returned here, and for which id. */
  uint64_t blocks_id;
  uint64_t *counters;
} jitscope_node;

/** This comes straight after each node in memory. While its id is that of the
 *  node's function, an entry from the node to itself may just add 1 here. */
typedef struct jitscope_recursion {
  uint64_t recursive_id;
  uint64_t recursive_calls;
} jitscope_recursion;

/** Undoes an entry. It is the caller's node, which exit stores back in the
 *  slot, unless JITSCOPE_TOKEN_TIMED is set: then the runtime must see it. */
typedef uint64_t jitscope_token;
#define JITSCOPE_TOKEN_TIMED 1

/** Distance from the thread pointer to the slot that holds the thread's current
 *  node. JIT linkers cannot resolve a thread_local; they can resolve this. */
JITSCOPE_API extern int64_t __jitscope_slot_offset;

/** The probes, as the instrumentation pass inserts them. */
JITSCOPE_API jitscope_token __jitscope_enter(const jitscope_function *function)
    JITSCOPE_NOEXCEPT;
JITSCOPE_API void __jitscope_exit(jitscope_token token) JITSCOPE_NOEXCEPT;

/** After the entry probe, gets the calling thread's own counters, one for each
 *  block. The result is always writable. */
JITSCOPE_API uint64_t *
__jitscope_counters(const jitscope_blocks *blocks) JITSCOPE_NOEXCEPT;
JITSCOPE_API void __jitscope_count(uint64_t *counters,
                                   uint64_t block) JITSCOPE_NOEXCEPT;

/** Adds to the only counter of a tally whose rows are all small functions. */
JITSCOPE_API void __jitscope_add_calls(const jitscope_tally *tally,
                                       uint64_t calls) JITSCOPE_NOEXCEPT;

/** At a landing pad: the call that got `token` is running again. */
JITSCOPE_API void
__jitscope_resume(jitscope_token token,
                  const jitscope_function *function) JITSCOPE_NOEXCEPT;

/** Before a tail call: whether the function is also further up the stack. */
JITSCOPE_API int32_t __jitscope_is_reentered(
    jitscope_token token, const jitscope_function *function) JITSCOPE_NOEXCEPT;

/** Before a longjmp: ends every open call, as its target may be above them all.
 */
JITSCOPE_API void __jitscope_exit_all(void) JITSCOPE_NOEXCEPT;

/** Where the calling thread is in its tree. Instrumented code saves it before a
 *  setjmp and restores it after. A host does the same if its own code both
 *  calls setjmp and jumps back there across probed calls. */
typedef uint64_t jitscope_position;
JITSCOPE_API jitscope_position jitscope_save_position(void) JITSCOPE_NOEXCEPT;
JITSCOPE_API void
jitscope_restore_position(jitscope_position position) JITSCOPE_NOEXCEPT;

/** Counts an allocation towards the running function. */
JITSCOPE_API void __jitscope_allocate(uint64_t bytes) JITSCOPE_NOEXCEPT;

/** These put a parallel loop's workers under the call that launched it. A
 *  function with JITSCOPE_ROLE_LAUNCHER brackets the launch, and each worker
 *  brackets each chunk. The caller provides the memory, and reads no field. */
typedef struct jitscope_launch {
  uint64_t launcher, serial, work_ns, busiest_ns;
} jitscope_launch;
typedef struct jitscope_chunk {
  uint64_t interrupted, start_ns;
} jitscope_chunk;
JITSCOPE_API void
__jitscope_launch_begin(jitscope_launch *launch) JITSCOPE_NOEXCEPT;
JITSCOPE_API void __jitscope_launch_end(jitscope_launch *launch,
                                        uint64_t threads) JITSCOPE_NOEXCEPT;
JITSCOPE_API void
__jitscope_chunk_begin(jitscope_launch *launch,
                       jitscope_chunk *chunk) JITSCOPE_NOEXCEPT;
JITSCOPE_API void __jitscope_chunk_end(jitscope_launch *launch,
                                       jitscope_chunk *chunk) JITSCOPE_NOEXCEPT;

/** What lowered probes call when the inline path does not apply. */
JITSCOPE_API jitscope_token
__jitscope_enter_slow(const jitscope_function *function) JITSCOPE_NOEXCEPT;
JITSCOPE_API void __jitscope_exit_slow(jitscope_token token) JITSCOPE_NOEXCEPT;
JITSCOPE_API uint64_t *
__jitscope_counters_slow(const jitscope_blocks *blocks) JITSCOPE_NOEXCEPT;
JITSCOPE_API uint64_t *
__jitscope_tally_slow(const jitscope_tally *tally) JITSCOPE_NOEXCEPT;

/** Called by an instrumented module's constructor, with its skipped functions.
 *  Unless the program has started a recording itself, the first call starts one
 *  that is saved at exit, to $JITSCOPE_OUTPUT or profile.jitscope. */
JITSCOPE_API void __jitscope_module_loaded(const jitscope_function *skipped,
                                           uint64_t count) JITSCOPE_NOEXCEPT;

/** Lists all of the above and regions.h, for a JIT linker that has to be told
 * each symbol. */
typedef struct jitscope_symbol {
  const char *name;
  const void *address;
} jitscope_symbol;
/** The list ends with a null name. */
JITSCOPE_API const jitscope_symbol *
jitscope_get_symbols(void) JITSCOPE_NOEXCEPT;

#ifdef __cplusplus
}
#endif

#endif
