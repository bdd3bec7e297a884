//===- LineSampling.h - The sampler's work for source lines -----*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_LINESAMPLING_H
#define JITSCOPE_RUNTIME_LINESAMPLING_H

namespace jitscope::runtime {

struct Process;
struct Thread;

/// Keeps a CPU timer going on each thread that has run probed code, and finds
/// the lines of their samples. Callers hold the process's mutex.
void sampleLines(Process &Shared);

/// Stops that thread's timer, and takes the samples that are left.
void stopSamplingLines(Process &Shared, Thread &Sampled);

} // namespace jitscope::runtime

#endif
