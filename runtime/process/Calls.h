//===- Calls.h - What the probes do on the calling thread -------*- C++ -*-===//
//
// These are the slow paths of the probes, which probes.h describes. Each may be
// called from a signal handler, and none can fail.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_CALLS_H
#define JITSCOPE_RUNTIME_CALLS_H

#include "jitscope/probes.h"

namespace jitscope::runtime {

jitscope_token enterCall(const jitscope_function *Function) noexcept;
void exitTimedCall(jitscope_token Token) noexcept;
/// After a counted call has returned, if SiteQuestion::isAsked.
void answerSampler(const jitscope_node *Left) noexcept;
void resumeCall(jitscope_token Token,
                const jitscope_function *Function) noexcept;
int32_t isReentered(jitscope_token Token,
                    const jitscope_function *Function) noexcept;
void exitAllCalls() noexcept;
jitscope_position savePosition() noexcept;
void restorePosition(jitscope_position Saved) noexcept;
void countAllocation(uint64_t Bytes) noexcept;

uint64_t *findCounters(const jitscope_blocks *Described) noexcept;
/// \p Code is an address in the code that asks, or null.
uint64_t *findTally(const jitscope_tally *Described, const void *Code) noexcept;

void beginLaunch(jitscope_launch *Launch) noexcept;
void endLaunch(jitscope_launch *Launch, uint64_t Threads) noexcept;
void beginChunk(jitscope_launch *Launch, jitscope_chunk *Chunk) noexcept;
void endChunk(jitscope_launch *Launch, jitscope_chunk *Chunk) noexcept;

} // namespace jitscope::runtime

#endif
