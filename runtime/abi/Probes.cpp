//===- Probes.cpp - What instrumented code calls --------------------------===//

#include "jitscope/probes.h"
#include "jitscope/recorder.h"
#include "runtime/abi/host.h"
#include "runtime/process/Calls.h"
#include "runtime/process/Thread.h"
#include "runtime/recording/AutomaticRecording.h"
#include "runtime/tree/FastPath.h"

#include <bit>
#include <dlfcn.h>
#include <span>

using namespace jitscope::runtime;

int64_t __jitscope_slot_offset;

__attribute__((constructor(101))) static void exportSlotOffset() {
  __jitscope_slot_offset = reinterpret_cast<char *>(&Locals.Current) -
                           static_cast<char *>(__builtin_thread_pointer());
}

jitscope_token
__jitscope_enter_slow(const jitscope_function *Function) noexcept {
  // Of very many callees, a few share a table entry, and all but one are next
  // to it.
  if (jitscope_node *Caller = tryEnterCounted(Locals.Current, Function->id, 1))
    return reinterpret_cast<jitscope_token>(Caller);
  return enterCall(Function);
}

jitscope_token __jitscope_enter(const jitscope_function *Function) noexcept {
  if (jitscope_node *Caller = tryEnterCounted(Locals.Current, Function->id))
    return reinterpret_cast<jitscope_token>(Caller);
  return __jitscope_enter_slow(Function);
}

void __jitscope_exit(jitscope_token Token) noexcept {
  if (Token & JITSCOPE_TOKEN_TIMED) {
    __jitscope_exit_slow(Token);
    return;
  }
  const jitscope_node *Left = Locals.Current;
  publish(Locals.Current, std::bit_cast<jitscope_node *>(Token));
  if (Locals.Recorded && Locals.Recorded->Question.isAsked()) [[unlikely]]
    answerSampler(Left);
}

void __jitscope_exit_slow(jitscope_token Token) noexcept {
  exitTimedCall(Token);
}

void __jitscope_resume(jitscope_token Token,
                       const jitscope_function *Function) noexcept {
  resumeCall(Token, Function);
}

void __jitscope_allocate(uint64_t Bytes) noexcept { countAllocation(Bytes); }

int32_t __jitscope_is_reentered(jitscope_token Token,
                                const jitscope_function *Function) noexcept {
  return isReentered(Token, Function);
}

void __jitscope_exit_all() noexcept { exitAllCalls(); }

jitscope_position jitscope_save_position() noexcept { return savePosition(); }

void jitscope_restore_position(jitscope_position Saved) noexcept {
  restorePosition(Saved);
}

uint64_t *__jitscope_counters_slow(const jitscope_blocks *Described) noexcept {
  return findCounters(Described);
}

uint64_t *__jitscope_counters(const jitscope_blocks *Described) noexcept {
  jitscope_node *Current = Locals.Current;
  return observe(Current->blocks_id) == Described->id
             ? Current->counters
             : __jitscope_counters_slow(Described);
}

void __jitscope_count(uint64_t *Counters, uint64_t Block) noexcept {
  publish(Counters[Block], observe(Counters[Block]) + 1);
}

uint64_t *__jitscope_tally_slow(const jitscope_tally *Described) noexcept {
  return findTally(Described, __builtin_return_address(0));
}

void __jitscope_add_calls(const jitscope_tally *Described,
                          uint64_t Calls) noexcept {
  if (Calls)
    increase(*findTally(Described, nullptr), Calls);
}

void __jitscope_launch_begin(jitscope_launch *Launch) noexcept {
  beginLaunch(Launch);
}

void __jitscope_launch_end(jitscope_launch *Launch, uint64_t Threads) noexcept {
  endLaunch(Launch, Threads);
}

void __jitscope_chunk_begin(jitscope_launch *Launch,
                            jitscope_chunk *Chunk) noexcept {
  beginChunk(Launch, Chunk);
}

void __jitscope_chunk_end(jitscope_launch *Launch,
                          jitscope_chunk *Chunk) noexcept {
  endChunk(Launch, Chunk);
}

void __jitscope_module_loaded(const jitscope_function *Skipped,
                              uint64_t Count) noexcept {
  for (const jitscope_function &Function : std::span(Skipped, Count))
    jitscope_declare(&Function, /*called_directly=*/true);
  // A module's constructor calls this. If no file has that code, a JIT made it.
  if (Dl_info Where; !dladdr(__builtin_return_address(0), &Where))
    __jitscope_note_unseen_compiler();
  startRecordingIfFirst();
}
