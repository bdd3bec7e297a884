//===- Sampler.cpp - The thread that times counted nodes ------------------===//

#include "runtime/Sampler.h"
#include "runtime/Clock.h"
#include "runtime/Process.h"

#include <random>
#include <thread>
#include <utility>

namespace jitscope::runtime {

bool Sampler::addRecording() {
  ++Recordings;
  return !HasCountedNodes || start();
}

bool Sampler::addCountedNode() {
  if (Recordings > 0 && !start())
    return false;
  HasCountedNodes = true;
  return true;
}

void Sampler::addThread() {
  if (Recordings > 0 && HasCountedNodes)
    start();
}

bool Sampler::start() {
  if (Running)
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

void Sampler::run() {
  Locals.Unavailable = true;
  pthread_setname_np(pthread_self(), "jitscope");
  uint64_t PreviousNs = now();
  // A fixed period could fall into step with a periodic program.
  std::minstd_rand Random(PreviousNs);
  std::uniform_int_distribution<int> PeriodUs(500, 1500);
  while (true) {
    std::this_thread::sleep_for(std::chrono::microseconds(PeriodUs(Random)));
    std::scoped_lock Lock(Shared.Mutex);
    // After pthread_exit in main, the process lasts as long as any thread.
    if (Recordings == 0 || Shared.LiveThreads.empty()) {
      Running = false;
      return;
    }
    // On a busy machine samples come late, and each stands for more time.
    uint64_t Now = now();
    uint64_t WeightNs = Now - std::exchange(PreviousNs, Now);
    try {
      for (Thread *Live : Shared.LiveThreads)
        Live->takeSample(WeightNs);
    } catch (const std::bad_alloc &) {
      // Estimates are proportions, which one sample fewer does not bias.
      continue;
    }
  }
}

} // namespace jitscope::runtime
