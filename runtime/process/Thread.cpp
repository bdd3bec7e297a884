//===- Thread.cpp - Everything recorded about one thread ------------------===//

#include "runtime/process/Thread.h"
#include "runtime/os/System.h"

namespace jitscope::runtime {

constinit thread_local ThreadLocals Locals;

Thread::Thread(jitscope_node *&Slot, uint64_t Now)
    : SystemId(getThreadId()), LiveId(SystemId), Tree(Slot, Now),
      Compilations(Tree) {}

void Thread::takeOver(jitscope_node *&Slot, uint64_t Now) {
  SystemId = 0;
  LiveId = getThreadId();
  Handle = pthread_self();
  EndedNs = 0;
  InterruptedIn = nullptr;
  Tree.reopen(Slot, Now);
  Spans.startAnew();
}

void Thread::takeSample(uint64_t WeightNs) {
  std::optional<CallTree::Position> Where = Tree.sample();
  if (Where && observe(Where->Owner->SharesTime))
    Samples[{Where->Owner->Index, Where->Current->Index}].add(WeightNs);
}

void Thread::removeTimer() {
  CpuTimer *Removed = Timer;
  publish(Timer, nullptr);
  delete Removed;
}

CpuTimer &Thread::addTimer() {
  if (!Timer)
    publish(Timer, new CpuTimer(Handle, LiveId));
  return *Timer;
}

} // namespace jitscope::runtime
