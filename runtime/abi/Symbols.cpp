//===- Symbols.cpp - What a JIT linker must resolve -----------------------===//

#include "jitscope/regions.h"

#include <unwind.h>

// The unwinder provides it, and no header declares it.
extern "C" void gccPersonality() __asm__("__gcc_personality_v0");

#define SYMBOL(Name) {#Name, reinterpret_cast<const void *>(&(Name))}

const jitscope_symbol *jitscope_get_symbols() noexcept {
  static const jitscope_symbol Symbols[] = {
      SYMBOL(__jitscope_add_calls),
      SYMBOL(__jitscope_allocate),
      SYMBOL(__jitscope_chunk_begin),
      SYMBOL(__jitscope_chunk_end),
      SYMBOL(__jitscope_count),
      SYMBOL(__jitscope_counters),
      SYMBOL(__jitscope_counters_slow),
      SYMBOL(__jitscope_enter),
      SYMBOL(__jitscope_enter_slow),
      SYMBOL(__jitscope_exit),
      SYMBOL(__jitscope_exit_all),
      SYMBOL(__jitscope_exit_slow),
      SYMBOL(__jitscope_is_reentered),
      SYMBOL(__jitscope_launch_begin),
      SYMBOL(__jitscope_launch_end),
      SYMBOL(__jitscope_module_loaded),
      SYMBOL(__jitscope_resume),
      SYMBOL(__jitscope_slot_offset),
      SYMBOL(__jitscope_tally_slow),
      SYMBOL(jitscope_region_begin),
      SYMBOL(jitscope_region_end),
      SYMBOL(jitscope_restore_position),
      SYMBOL(jitscope_save_position),
      // The landing pads that the pass adds need these two.
      SYMBOL(_Unwind_Resume),
      {"__gcc_personality_v0", reinterpret_cast<const void *>(gccPersonality)},
      {nullptr, nullptr}};
  return Symbols;
}
