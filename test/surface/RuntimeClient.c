/*===- RuntimeClient.c - What the runtime promises to a C program ---------===*/

#include "Pins.h"
#include "jitscope/lines.h"
#include "jitscope/probes.h"
#include "jitscope/recorder.h"
#include "jitscope/regions.h"

#include <string.h>

/* probes.h */

PIN_VALUE(JITSCOPE_PROBE_ABI_VERSION, 1);
PIN_VALUE(JITSCOPE_MAX_BLOCKS, 1048576);
PIN_VALUE(JITSCOPE_TOKEN_TIMED, 1);

PIN_VALUE(sizeof(enum jitscope_role), sizeof(int));
PIN_VALUE(JITSCOPE_ROLE_BODY, 0);
PIN_VALUE(JITSCOPE_ROLE_ENTRY, 1);
PIN_VALUE(JITSCOPE_ROLE_LOOP, 2);
PIN_VALUE(JITSCOPE_ROLE_INTERNAL, 3);
PIN_VALUE(JITSCOPE_ROLE_MODULE, 4);
PIN_VALUE(JITSCOPE_ROLE_LAUNCHER, 5);
PIN_VALUE(JITSCOPE_ROLE_DISPATCH, 6);
PIN_VALUE(JITSCOPE_ROLE_REGION, 7);
PIN_VALUE(JITSCOPE_ROLE_GIL_WAIT, 8);

PIN_TYPE(jitscope_token, uint64_t);
PIN_TYPE(jitscope_position, uint64_t);
PIN_TYPE(__typeof__(__jitscope_slot_offset), int64_t);

PIN_STRUCT(jitscope_function, 56);
PIN_FIELD(jitscope_function, 0, uint64_t, id);
PIN_FIELD(jitscope_function, 8, const char *, name);
PIN_FIELD(jitscope_function, 16, const char *, signature);
PIN_FIELD(jitscope_function, 24, const char *, symbol);
PIN_FIELD(jitscope_function, 32, const char *, file);
PIN_FIELD(jitscope_function, 40, const char *, skipped);
PIN_FIELD(jitscope_function, 48, uint32_t, line);
PIN_FIELD(jitscope_function, 52, uint32_t, role);

PIN_STRUCT(jitscope_block, 24);
PIN_FIELD(jitscope_block, 0, const char *, name);
PIN_FIELD(jitscope_block, 8, const char *, file);
PIN_FIELD(jitscope_block, 16, uint64_t, line);

PIN_STRUCT(jitscope_blocks, 32);
PIN_FIELD(jitscope_blocks, 0, uint64_t, id);
PIN_FIELD(jitscope_blocks, 8, const jitscope_function *, function);
PIN_FIELD(jitscope_blocks, 16, const jitscope_block *, blocks);
PIN_FIELD(jitscope_blocks, 24, uint64_t, count);

PIN_VALUE(JITSCOPE_ROW_CALLER, 0);
PIN_VALUE(JITSCOPE_ROW_LEAF, 1);
PIN_VALUE(JITSCOPE_ROW_SMALL, 2);
PIN_VALUE(JITSCOPE_ROW_BLOCKS, 3);
PIN_VALUE(JITSCOPE_ROW_BLOCK, 4);
PIN_VALUE(JITSCOPE_TALLY_ON, 0x8000000000000000);

PIN_STRUCT(jitscope_tally_row, 24);
PIN_FIELD(jitscope_tally_row, 0, const void *, subject);
PIN_FIELD(jitscope_tally_row, 8, uint32_t, kind);
PIN_FIELD(jitscope_tally_row, 12, uint32_t, caller);
PIN_FIELD(jitscope_tally_row, 16, uint32_t, counter);
PIN_FIELD(jitscope_tally_row, 20, uint32_t, times);

PIN_STRUCT(jitscope_tally, 24);
PIN_FIELD(jitscope_tally, 0, uint64_t, id);
PIN_FIELD(jitscope_tally, 8, const jitscope_tally_row *, rows);
PIN_FIELD(jitscope_tally, 16, uint32_t, row_count);
PIN_FIELD(jitscope_tally, 20, uint32_t, counter_count);

PIN_STRUCT(jitscope_recursion, 16);
PIN_FIELD(jitscope_recursion, 0, uint64_t, recursive_id);
PIN_FIELD(jitscope_recursion, 8, uint64_t, recursive_calls);

PIN_STRUCT(jitscope_node, 56);
PIN_FIELD(jitscope_node, 0, uint64_t, counted_id);
PIN_FIELD(jitscope_node, 8, uint64_t, calls);
PIN_FIELD(jitscope_node, 16, jitscope_node *, target);
PIN_FIELD(jitscope_node, 24, uint64_t, mask);
PIN_FIELD(jitscope_node, 32, jitscope_node **, children);
PIN_FIELD(jitscope_node, 40, uint64_t, blocks_id);
PIN_FIELD(jitscope_node, 48, uint64_t *, counters);

PIN_STRUCT(jitscope_launch, 32);
PIN_FIELD(jitscope_launch, 0, uint64_t, launcher);
PIN_FIELD(jitscope_launch, 8, uint64_t, serial);
PIN_FIELD(jitscope_launch, 16, uint64_t, work_ns);
PIN_FIELD(jitscope_launch, 24, uint64_t, busiest_ns);

PIN_STRUCT(jitscope_chunk, 16);
PIN_FIELD(jitscope_chunk, 0, uint64_t, interrupted);
PIN_FIELD(jitscope_chunk, 8, uint64_t, start_ns);

PIN_STRUCT(jitscope_symbol, 16);
PIN_FIELD(jitscope_symbol, 0, const char *, name);
PIN_FIELD(jitscope_symbol, 8, const void *, address);

/* recorder.h */

PIN_TYPE(jitscope_recording, struct jitscope_recording);

PIN_VALUE(sizeof(enum jitscope_cache), sizeof(int));
PIN_VALUE(JITSCOPE_CACHE_OFF, 0);
PIN_VALUE(JITSCOPE_CACHE_HIT, 1);
PIN_VALUE(JITSCOPE_CACHE_MISS, 2);
PIN_VALUE(JITSCOPE_CACHE_UNCACHEABLE, 3);

/* lines.h */

PIN_VALUE(sizeof(enum jitscope_line_mode), sizeof(int));
PIN_VALUE(JITSCOPE_SAMPLE_LINES, 1);
PIN_VALUE(JITSCOPE_COUNT_LINES, 2);
PIN_VALUE(JITSCOPE_BRANCH(3, 5), 0x80030005);

PIN_STRUCT(jitscope_place, 24);
PIN_FIELD(jitscope_place, 0, const jitscope_function *, function);
PIN_FIELD(jitscope_place, 8, const char *, file);
PIN_FIELD(jitscope_place, 16, uint32_t, line);
PIN_FIELD(jitscope_place, 20, uint32_t, inlined_at);

PIN_STRUCT(jitscope_range, 8);
PIN_FIELD(jitscope_range, 0, uint32_t, offset);
PIN_FIELD(jitscope_range, 4, uint32_t, place);

PIN_STRUCT(jitscope_code, 56);
PIN_FIELD(jitscope_code, 0, const char *, symbol);
PIN_FIELD(jitscope_code, 8, uint64_t, symbol_offset);
PIN_FIELD(jitscope_code, 16, uint64_t, size);
PIN_FIELD(jitscope_code, 24, const jitscope_place *, places);
PIN_FIELD(jitscope_code, 32, uint64_t, place_count);
PIN_FIELD(jitscope_code, 40, const jitscope_range *, ranges);
PIN_FIELD(jitscope_code, 48, uint64_t, range_count);

PIN_STRUCT(jitscope_extent, 32);
PIN_FIELD(jitscope_extent, 0, const char *, symbol);
PIN_FIELD(jitscope_extent, 8, const char *, name);
PIN_FIELD(jitscope_extent, 16, uint64_t, offset);
PIN_FIELD(jitscope_extent, 24, uint64_t, size);

static const Pinned Functions[] = {
    /* probes.h */
    PIN_FUNCTION(jitscope_token, __jitscope_enter, (const jitscope_function *)),
    PIN_FUNCTION(jitscope_token, __jitscope_enter_slow,
                 (const jitscope_function *)),
    PIN_FUNCTION(void, __jitscope_exit, (jitscope_token)),
    PIN_FUNCTION(void, __jitscope_exit_slow, (jitscope_token)),
    PIN_FUNCTION(void, __jitscope_exit_all, (void)),
    PIN_FUNCTION(uint64_t *, __jitscope_counters, (const jitscope_blocks *)),
    PIN_FUNCTION(uint64_t *, __jitscope_counters_slow,
                 (const jitscope_blocks *)),
    PIN_FUNCTION(void, __jitscope_count, (uint64_t *, uint64_t)),
    PIN_FUNCTION(void, __jitscope_add_calls,
                 (const jitscope_tally *, uint64_t)),
    PIN_FUNCTION(uint64_t *, __jitscope_tally_slow, (const jitscope_tally *)),
    PIN_FUNCTION(void, __jitscope_resume,
                 (jitscope_token, const jitscope_function *)),
    PIN_FUNCTION(int32_t, __jitscope_is_reentered,
                 (jitscope_token, const jitscope_function *)),
    PIN_FUNCTION(void, __jitscope_allocate, (uint64_t)),
    PIN_FUNCTION(void, __jitscope_launch_begin, (jitscope_launch *)),
    PIN_FUNCTION(void, __jitscope_launch_end, (jitscope_launch *, uint64_t)),
    PIN_FUNCTION(void, __jitscope_chunk_begin,
                 (jitscope_launch *, jitscope_chunk *)),
    PIN_FUNCTION(void, __jitscope_chunk_end,
                 (jitscope_launch *, jitscope_chunk *)),
    PIN_FUNCTION(void, __jitscope_module_loaded,
                 (const jitscope_function *, uint64_t)),
    PIN_FUNCTION(jitscope_position, jitscope_save_position, (void)),
    PIN_FUNCTION(void, jitscope_restore_position, (jitscope_position)),
    PIN_FUNCTION(const jitscope_symbol *, jitscope_get_symbols, (void)),
    /* recorder.h */
    PIN_FUNCTION(jitscope_recording *, jitscope_start, (void)),
    PIN_FUNCTION(void, jitscope_stop, (jitscope_recording *)),
    PIN_FUNCTION(int, jitscope_keep_timeline, (jitscope_recording *, uint64_t)),
    PIN_FUNCTION(int, jitscope_set_property,
                 (jitscope_recording *, const char *, const char *)),
    PIN_FUNCTION(int, jitscope_warn, (jitscope_recording *, const char *)),
    PIN_FUNCTION(char *, jitscope_snapshot, (jitscope_recording *)),
    PIN_FUNCTION(void, jitscope_free, (char *)),
    PIN_FUNCTION(int, jitscope_write, (const char *, const char *)),
    PIN_FUNCTION(int, jitscope_keep_saved,
                 (jitscope_recording *, const char *)),
    PIN_FUNCTION(int, jitscope_declare, (const jitscope_function *, int)),
    PIN_FUNCTION(int, jitscope_forget_skips, (void)),
    PIN_FUNCTION(int, jitscope_wrap,
                 (const jitscope_function *, void *, const char *, void **)),
    PIN_FUNCTION(int, jitscope_compile_begin,
                 (const jitscope_function *, const char *, const char *)),
    PIN_FUNCTION(int, jitscope_compile_phase, (const char *)),
    PIN_FUNCTION(int, jitscope_compile_end, (int, const char *, const char *)),
    /* lines.h */
    PIN_FUNCTION(int, jitscope_set_line_modes, (int)),
    PIN_FUNCTION(int, jitscope_add_code, (const jitscope_code *, uint64_t)),
    PIN_FUNCTION(
        int, jitscope_add_source,
        (const jitscope_function *, const char *, const uint32_t *, uint64_t)),
    PIN_FUNCTION(int, jitscope_add_to_perf,
                 (const jitscope_code *, uint64_t, const jitscope_extent *)),
    /* regions.h */
    PIN_FUNCTION(jitscope_token, jitscope_region_begin,
                 (const char *, const char *)),
    PIN_FUNCTION(void, jitscope_region_end, (jitscope_token)),
};

static int isPinned(const jitscope_symbol *Symbol) {
  for (size_t I = 0; I < sizeof(Functions) / sizeof(Functions[0]); ++I)
    if (strcmp(Functions[I].Name, Symbol->name) == 0)
      return (const void *)Functions[I].Address == Symbol->address;
  return Symbol->address == &__jitscope_slot_offset;
}

int main(void) {
  /* The probes share the prefix __jitscope_ with the runtime's private entry
   * points, so check-exports cannot tell which are public. This list can.
   * It also holds symbols of the unwinder, which are not ours to promise. */
  for (const jitscope_symbol *Each = jitscope_get_symbols(); Each->name; ++Each)
    if (strstr(Each->name, "jitscope_"))
      require(isPinned(Each), Each->name);

  jitscope_recording *Recording = jitscope_start();
  jitscope_region_end(jitscope_region_begin("from C", NULL));
  char *Snapshot = jitscope_snapshot(Recording);
  require(Snapshot && strstr(Snapshot, "from C"), "the snapshot");
  jitscope_free(Snapshot);
  jitscope_stop(Recording);
  return 0;
}
