//===- CallSites.cpp - Where Python has called jitted code ----------------===//

#include "runtime/process/CallSites.h"
#include "runtime/os/Clock.h"
#include "runtime/process/Process.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace jitscope::runtime {

constinit std::atomic<StackSource *> ActiveStackSource = nullptr;

/// Each site has a copy of the tree below it, and samples can divide the rest.
static constexpr uint32_t MaxSitesPerNode = 64;
static constexpr uint64_t MaxNodesForSites = Process::MaxNodes / 16;
/// Recursion in Python can make a new stack for every call.
static constexpr uint32_t MaxStacksPerNode = 1024;
static constexpr size_t MaxDispatchedStacks = 1 << 15;
static constexpr size_t MaxCachedStacks = 1 << 14;
static constexpr size_t MaxImportedCalls = 1 << 20;

void setStackSource(StackSource *Source) {
  ActiveStackSource = Source;
  // Bounded, as a signal handler may have jumped out of the reading.
  constexpr uint64_t LongestNs = 100'000'000;
  uint64_t StartNs = now();
  for (const Thread *Live : Process::get().LiveThreads)
    while (!Source && Live->Sites.isReadingStack() &&
           now() - StartNs < LongestNs)
      std::this_thread::yield();
}

uint32_t findOwnFrame() {
  StackSource *Source = ActiveStackSource;
  return Source ? Source->findOwnFrame() : NoFrame;
}

uint64_t CallSites::hashOwnStack() {
  IsReadingStack = true;
  const StackSource *Source = ActiveStackSource;
  uint64_t Hash = Source ? Source->hashOwnStack() : 0;
  IsReadingStack.store(false, std::memory_order_release);
  return Hash;
}

Node &CallSites::choose(Node &Plain, uint32_t Role) {
  uint64_t Hash = hashOwnStack();
  if (!Hash)
    return Plain;
  uint64_t Key = Hash + Plain.Index;
  if (auto Found = ByStack.find(Key); Found != ByStack.end())
    return *Found->second;
  // One dispatcher stands in front of all of a program's functions.
  bool HasRoom = Plain.IsDispatcher ? ByStack.size() < MaxDispatchedStacks
                                    : Plain.Stacks < MaxStacksPerNode;
  return HasRoom ? addStack(Plain, Role, Key) : Plain;
}

[[gnu::noinline]] Node &CallSites::addStack(Node &Plain, uint32_t Role,
                                            uint64_t Key) {
  Process &Shared = Process::get();
  std::scoped_lock Lock(Shared.Mutex);
  ++Plain.Stacks;
  Node *&Chosen = ByStack[Key] = &Plain;
  uint32_t Site = findOwnFrame();
  if (auto Found = ByFrame.find({Plain.Index, Site}); Found != ByFrame.end())
    return *(Chosen = Found->second);

  bool HasRoom = (Plain.Sites < MaxSitesPerNode || Plain.IsDispatcher) &&
                 Shared.NodeCount < MaxNodesForSites;
  if (Site == NoFrame || !HasRoom)
    return Plain;
  ++Plain.Sites;
  Node &Added = Tree.addCallee(Plain.Id, Plain.Function, Role, Site);
  ++Shared.NodeCount;
  if (Plain.Launcher)
    Added.Launcher = ++Shared.LauncherCount;
  return *(Chosen = ByFrame[{Plain.Index, Site}] = &Added);
}

std::optional<Sighting> CallSites::ask() {
  uint64_t Answer = Question.exchange(Asked);
  std::optional<Sighting> Taken = std::exchange(Unanswered, std::nullopt);
  if (!Taken || Answer >> 32 != Taken->Node)
    return std::nullopt;
  Taken->Frame = uint32_t(Answer);
  return Taken;
}

void CallSites::answer(const Node &Counted) {
  uint64_t Expected = Asked;
  Question.compare_exchange_strong(Expected, (uint64_t(Counted.Index) << 32) |
                                                 findCachedFrame());
}

uint32_t CallSites::findCachedFrame() {
  uint64_t Hash = hashOwnStack();
  if (auto Found = FramesByStack.find(Hash); Found != FramesByStack.end())
    return Found->second;
  if (FramesByStack.size() >= MaxCachedStacks)
    FramesByStack.clear();
  std::scoped_lock Lock(Process::get().Mutex);
  uint32_t Frame = findOwnFrame();
  if (Hash)
    FramesByStack[Hash] = Frame;
  return Frame;
}

void CallSites::noteImportedCall(uint64_t Now) {
  uint32_t Frame = findCachedFrame();
  if (!Imported.empty() && Imported.back().Frame == Frame) {
    Imported.back().LastNs = Now;
    return;
  }
  if (Imported.size() >= MaxImportedCalls)
    Imported.pop_front();
  Imported.push_back({Now, Now, Frame});
}

uint32_t CallSites::findImportedCall(uint64_t StartNs, uint64_t EndNs) const {
  // The last, as a call may make others while its function is being traced.
  auto After =
      std::ranges::upper_bound(Imported, EndNs, {}, &ImportedCalls::FirstNs);
  return After != Imported.begin() && std::prev(After)->LastNs >= StartNs
             ? std::prev(After)->Frame
             : NoFrame;
}

} // namespace jitscope::runtime
