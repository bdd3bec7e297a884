//===- Sampler.cpp - The thread that times counted nodes ------------------===//

#include "runtime/process/Sampler.h"
#include "runtime/os/Clock.h"
#include "runtime/os/System.h"

#include <algorithm>
#include <random>
#include <thread>
#include <utility>

namespace jitscope::runtime {

Sampler &Sampler::get() {
  static auto *Instance = new Sampler;
  return *Instance;
}

bool Sampler::addRecording() {
  ++Recordings;
  return update();
}

bool Sampler::addCountedNode() {
  bool WasRunning = Running;
  if (Recordings > 0 && !start())
    return false;
  if (!std::exchange(HasCountedNodes, true) && WasRunning)
    Bell.ring();
  return true;
}

void Sampler::removeRecording() {
  if (--Recordings == 0 && Running)
    Bell.ring();
  update();
}

void Sampler::offerJob(SamplerJob &Job) {
  if (std::ranges::count(Jobs, &Job) == 0)
    Jobs.push_back(&Job);
  update();
}

/// A child has neither the thread nor its parent's recordings.
void Sampler::forked() {
  Recordings = Pauses = 0;
  Running = false;
  ThreadId = 0;
  for (SamplerJob *Job : Jobs)
    Job->IsRunning = false;
}

bool Sampler::update() {
  bool IsNeeded = Recordings > 0 && HasCountedNodes;
  for (SamplerJob *Job : Jobs) {
    bool WasRunning =
        std::exchange(Job->IsRunning, Recordings > 0 && Job->isWanted());
    if (WasRunning && !Job->IsRunning)
      Job->stop();
    IsNeeded |= Job->IsRunning;
  }
  return !IsNeeded || start();
}

void Sampler::pause() {
  std::unique_lock Lock(Shared.Mutex);
  ++Pauses;
  if (Running)
    Bell.ring();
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
  Bell.reset();
  // The thread inherits the mutex's signal mask, so it takes no signal.
  try {
    std::thread(&Sampler::run, this).detach();
    Running = true;
  } catch (const std::exception &) {
    Running = false;
  }
  return Running;
}

/// A short run needs its samples closer together, to have enough of them. But
/// without a core to spare, each one interrupts the program.
static uint64_t choosePeriodNs(uint64_t SampledForNs, bool HasSpareCore) {
  constexpr uint64_t ShortestNs = 200'000;
  constexpr uint64_t LongestNs = 1'000'000;
  return HasSpareCore ? std::clamp(SampledForNs / 10'000, ShortestNs, LongestNs)
                      : LongestNs;
}

void Sampler::sampleAll(uint64_t WeightNs) {
  try {
    if (WeightNs)
      for (Thread *Live : Shared.LiveThreads)
        Live->takeSample(WeightNs);
    for (SamplerJob *Job : Jobs)
      if (Job->IsRunning)
        Job->sample();
  } catch (const std::bad_alloc &) {
    // Estimates are proportions, which one sample fewer does not bias.
    return;
  }
}

uint64_t Sampler::chooseWakeNs(uint64_t UsualNs) const {
  uint64_t WakeNs = UINT64_MAX;
  for (const SamplerJob *Job : Jobs)
    if (Job->IsRunning)
      WakeNs = std::min(WakeNs, Job->getDueNs());
  return HasCountedNodes || WakeNs == 0 || WakeNs == UINT64_MAX ? UsualNs
                                                                : WakeNs;
}

void Sampler::run() {
  Locals.Unavailable = true;
  nameThisThread("jitscope");
  const size_t Cores = countUsableCores();
  uint64_t StartNs = 0;
  // 0 until there is a counted node.
  uint64_t PreviousNs = 0;
  std::minstd_rand Random(now());
  for (uint64_t WakeNs = 0;;) {
    Bell.waitUntil(WakeNs);
    std::scoped_lock Lock(Shared.Mutex);
    // After pthread_exit in main, the process lasts as long as any thread.
    if (Recordings == 0 || Pauses || Shared.LiveThreads.empty()) {
      ThreadId = getThreadId();
      Running = false;
      return;
    }
    uint64_t Now = now();
    if (!PreviousNs)
      StartNs = Now;
    // On a busy machine samples come late, and each stands for more time.
    uint64_t WeightNs = PreviousNs ? Now - PreviousNs : 0;
    PreviousNs = HasCountedNodes ? Now : 0;
    sampleAll(WeightNs);
    uint64_t PeriodNs = choosePeriodNs(
        Now - StartNs, HasCountedNodes && Shared.LiveThreads.size() < Cores);
    // A fixed period could fall into step with a periodic program.
    WakeNs = chooseWakeNs(now() + (PeriodNs / 2) + (Random() % PeriodNs));
  }
}

} // namespace jitscope::runtime
