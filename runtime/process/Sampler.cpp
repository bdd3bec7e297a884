//===- Sampler.cpp - The thread that times counted nodes ------------------===//

#include "runtime/process/Sampler.h"
#include "runtime/lines/LineSampling.h"
#include "runtime/os/Clock.h"
#include "runtime/process/Process.h"

#include <algorithm>
#include <random>
#include <sched.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace jitscope::runtime {

bool Sampler::addRecording() {
  ++Recordings;
  return update();
}

bool Sampler::addCountedNode() {
  if (Recordings > 0 && !start())
    return false;
  HasCountedNodes = true;
  return true;
}

void Sampler::removeRecording() {
  --Recordings;
  update();
}

bool Sampler::update() {
  bool SampledLines =
      std::exchange(SamplesLines, Recordings > 0 && (Shared.LineModes &
                                                     JITSCOPE_SAMPLE_LINES));
  if (SamplesLines)
    return start();
  if (SampledLines)
    for (Thread *Live : Shared.LiveThreads)
      stopSamplingLines(Shared, *Live);
  return Recordings == 0 || !HasCountedNodes || start();
}

void Sampler::pause() {
  std::unique_lock Lock(Shared.Mutex);
  ++Pauses;
  while (Running) {
    Lock.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    Lock.lock();
  }
  pid_t Ended = std::exchange(ThreadId, 0);
  Lock.unlock();
  waitUntilGone(Ended);
}

void Sampler::resume() {
  std::scoped_lock Lock(Shared.Mutex);
  Pauses -= Pauses > 0;
  update();
}

bool Sampler::start() {
  if (Running || Pauses)
    return true;
  // The thread inherits the mutex's signal mask, so it takes no signal.
  try {
    std::thread(&Sampler::run, this).detach();
    Running = true;
  } catch (const std::exception &) {
    Running = false;
  }
  return Running;
}

static size_t countUsableCores() {
  cpu_set_t Cores;
  return sched_getaffinity(0, sizeof(Cores), &Cores) == 0 ? CPU_COUNT(&Cores)
                                                          : 1;
}

/// A short run needs its samples closer together, to have enough of them. But
/// without a core to spare, each one interrupts the program.
static uint64_t choosePeriodNs(uint64_t SampledForNs, bool HasSpareCore) {
  constexpr uint64_t ShortestNs = 200'000;
  constexpr uint64_t LongestNs = 1'000'000;
  return HasSpareCore ? std::clamp(SampledForNs / 10'000, ShortestNs, LongestNs)
                      : LongestNs;
}

void Sampler::run() {
  Locals.Unavailable = true;
  pthread_setname_np(pthread_self(), "jitscope");
  const size_t Cores = countUsableCores();
  const uint64_t StartNs = now();
  uint64_t PreviousNs = StartNs;
  uint64_t PeriodNs = choosePeriodNs(0, Cores > 1);
  std::minstd_rand Random(StartNs);
  while (true) {
    // A fixed period could fall into step with a periodic program.
    std::this_thread::sleep_for(
        std::chrono::nanoseconds((PeriodNs / 2) + (Random() % PeriodNs)));
    std::scoped_lock Lock(Shared.Mutex);
    // After pthread_exit in main, the process lasts as long as any thread.
    if (Recordings == 0 || Pauses || Shared.LiveThreads.empty()) {
      ThreadId = gettid();
      Running = false;
      return;
    }
    // On a busy machine samples come late, and each stands for more time.
    uint64_t Now = now();
    uint64_t WeightNs = Now - std::exchange(PreviousNs, Now);
    PeriodNs = choosePeriodNs(
        Now - StartNs, HasCountedNodes && Shared.LiveThreads.size() < Cores);
    try {
      for (Thread *Live : Shared.LiveThreads)
        Live->takeSample(WeightNs);
      if (SamplesLines)
        sampleLines(Shared);
    } catch (const std::bad_alloc &) {
      // Estimates are proportions, which one sample fewer does not bias.
      continue;
    }
  }
}

} // namespace jitscope::runtime
