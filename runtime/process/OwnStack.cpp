//===- OwnStack.cpp - The calling thread's Python stack -------------------===//

#include "runtime/process/OwnStack.h"
#include "runtime/os/Clock.h"
#include "runtime/process/Process.h"

#include <thread>

namespace jitscope::runtime {

constinit std::atomic<StackSource *> ActiveStackSource = nullptr;

/// Each site has a copy of the tree below it, and samples can divide the rest.
static constexpr uint32_t MaxSitesPerNode = 64;
static constexpr uint64_t MaxNodesForSites = Process::MaxNodes / 16;
/// Recursion in Python can make a new stack for every call.
static constexpr uint32_t MaxStacksPerNode = 1024;
static constexpr size_t MaxDispatchedStacks = 1 << 15;
static constexpr size_t MaxCachedStacks = 1 << 14;

void setStackSource(StackSource *Source) {
  ActiveStackSource = Source;
  // Bounded, as a signal handler may have jumped out of the reading.
  constexpr uint64_t LongestNs = 100'000'000;
  uint64_t StartNs = now();
  for (const Thread *Live : Process::get().LiveThreads)
    while (!Source && Live->Sites.IsReadingStack && now() - StartNs < LongestNs)
      std::this_thread::yield();
}

uint32_t findOwnFrame() {
  StackSource *Source = ActiveStackSource;
  return Source ? Source->findOwnFrame() : NoFrame;
}

static uint64_t hashOwnStack(Thread &Self) {
  Self.Sites.IsReadingStack = true;
  const StackSource *Source = ActiveStackSource;
  uint64_t Hash = Source ? Source->hashOwnStack() : 0;
  Self.Sites.IsReadingStack.store(false, std::memory_order_release);
  return Hash;
}

uint32_t findCachedFrame(Thread &Self) {
  auto &Known = Self.Sites.Frames;
  uint64_t Hash = hashOwnStack(Self);
  if (auto Found = Known.find(Hash); Found != Known.end())
    return Found->second;
  if (Known.size() >= MaxCachedStacks)
    Known.clear();
  std::scoped_lock Lock(Process::get().Mutex);
  uint32_t Frame = findOwnFrame();
  if (Hash)
    Known[Hash] = Frame;
  return Frame;
}

[[gnu::noinline]] static Node &addStack(Thread &Self, Node &Plain,
                                        uint32_t Role, uint64_t Key) {
  Process &Shared = Process::get();
  std::scoped_lock Lock(Shared.Mutex);
  ++Plain.Stacks;
  Node *&Chosen = Self.Sites.NodesByStack[Key] = &Plain;
  uint32_t Site = findOwnFrame();
  auto &ByFrame = Self.Sites.NodesByFrame;
  if (auto Found = ByFrame.find({Plain.Index, Site}); Found != ByFrame.end())
    return *(Chosen = Found->second);

  bool HasRoom = (Plain.Sites < MaxSitesPerNode || Plain.IsDispatcher) &&
                 Shared.NodeCount < MaxNodesForSites;
  if (Site == NoFrame || !HasRoom)
    return Plain;
  ++Plain.Sites;
  Node &Added = Self.Tree.addCallee(Plain.Id, Plain.Function, Role, Site);
  ++Shared.NodeCount;
  if (Plain.Launcher)
    Added.Launcher = ++Shared.LauncherCount;
  return *(Chosen = ByFrame[{Plain.Index, Site}] = &Added);
}

Node &chooseSite(Thread &Self, Node &Plain, uint32_t Role) {
  uint64_t Hash = hashOwnStack(Self);
  if (!Hash)
    return Plain;
  const auto &Known = Self.Sites.NodesByStack;
  uint64_t Key = Hash + Plain.Index;
  if (auto Found = Known.find(Key); Found != Known.end())
    return *Found->second;
  // One dispatcher stands in front of all of a program's functions.
  bool HasRoom = Plain.IsDispatcher ? Known.size() < MaxDispatchedStacks
                                    : Plain.Stacks < MaxStacksPerNode;
  return HasRoom ? addStack(Self, Plain, Role, Key) : Plain;
}

} // namespace jitscope::runtime
