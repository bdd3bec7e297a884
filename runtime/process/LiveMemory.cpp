//===- LiveMemory.cpp - Memory that is not freed yet ----------------------===//

#include "runtime/process/LiveMemory.h"
#include "runtime/process/Guarded.h"
#include "runtime/process/Process.h"
#include "runtime/support/SingleWriter.h"

#include <map>
#include <set>
#include <unordered_map>

namespace jitscope::runtime {

namespace {
struct Owner {
  Node *Requester = nullptr;
  /// Differs between the calls of that node.
  uint64_t Call = 0;
  uint64_t Bytes = 0;
};

/// Parallel loops allocate on all their threads, so each address has one of
/// many locks.
struct alignas(64) Shard {
  void settle() {
    if (Newest)
      Owners.insert_or_assign(std::exchange(Newest, nullptr), OfNewest);
  }

  std::mutex Mutex;
  /// Most memory is freed again at once, and never has to enter the table.
  void *Newest = nullptr;
  Owner OfNewest;
  std::unordered_map<void *, Owner> Owners;
};

struct Watch {
  std::array<Shard, 61> Shards;
  /// The nodes whose figures are not 0. The process's mutex guards this.
  std::vector<Node *> Tallied;
  Allocator Original{};
};
} // namespace

/// Never destroyed: memory is freed until the process ends.
static Watch *Watched;

static Shard &getShard(void *Memory) {
  return Watched->Shards[uintptr_t(Memory) % Watched->Shards.size()];
}

static void remember(void *Memory, Owner Of) {
  if (!Memory || !Of.Requester)
    return;
  Shard &Part = getShard(Memory);
  std::scoped_lock Lock(Part.Mutex);
  if (Part.Newest)
    guarded([&] {
      Part.settle();
      return 0;
    });
  Part.Newest = Memory;
  Part.OfNewest = Of;
}

/// This must come before the memory is freed, as another thread may then get
/// the same address.
static Owner release(void *Memory) {
  Shard &Part = getShard(Memory);
  std::scoped_lock Lock(Part.Mutex);
  if (Memory && Memory == Part.Newest) {
    Part.Newest = nullptr;
    return Part.OfNewest;
  }
  auto Entry = Part.Owners.extract(Memory);
  return Entry ? Entry.mapped() : Owner();
}

/// The owner of the thread's latest request, if \p Bytes can be that request
/// with the JIT's header and padding.
static Owner takeRequest(size_t Bytes) {
  constexpr size_t MaxPadding = 1024;
  Node *Requester = std::exchange(Locals.Requester, nullptr);
  if (!Requester || Bytes - Locals.RequestedBytes > MaxPadding)
    return {};
  return {Requester, observe(Requester->calls) + observe(Requester->TimedCalls),
          Locals.RequestedBytes};
}

static void *allocate(void *Context, size_t Bytes) {
  Owner Of = takeRequest(Bytes);
  void *Memory = Watched->Original.Allocate(Context, Bytes);
  remember(Memory, Of);
  return Memory;
}

static void *reallocate(void *Context, void *Old, size_t Bytes) {
  Owner Before = release(Old);
  Owner After = takeRequest(Bytes);
  if (!After.Requester)
    After = {Before.Requester, Before.Call, Bytes};
  void *New = Watched->Original.Reallocate(Context, Old, Bytes);
  remember(New ? New : Old, New ? After : Before);
  return New;
}

static void deallocate(void *Context, void *Memory) {
  Locals.HasFreed = true;
  release(Memory);
  Watched->Original.Free(Context, Memory);
}

static void lockAll() {
  for (Shard &Part : Watched->Shards)
    Part.Mutex.lock();
}

static void unlockAll() {
  for (Shard &Part : Watched->Shards)
    Part.Mutex.unlock();
}

void wrapAllocator(Allocator &Wrapped) {
  Watched = new Watch;
  Watched->Original = Wrapped;
  // The process's own handlers come first, so that its mutex is free by the
  // time that the child forgets what is its parent's.
  Process::get();
  auto InChild = [] {
    unlockAll();
    forgetLiveMemory();
  };
  if (int Error = pthread_atfork(lockAll, unlockAll, InChild))
    throw std::system_error(Error, std::generic_category());
  Wrapped.Allocate = allocate;
  Wrapped.Reallocate = reallocate;
  Wrapped.Free = deallocate;
}

bool hasSeenFree() { return std::exchange(Locals.HasFreed, false); }

static void clearTallies() {
  for (Node *Each : std::exchange(Watched->Tallied, {})) {
    publish(Each->Extras[Extra::LiveBytes], 0);
    publish(Each->Extras[Extra::LiveCalls], 0);
  }
}

void tallyLiveMemory() {
  struct Tally {
    uint64_t Bytes = 0;
    std::set<uint64_t> Calls;
  };
  std::map<Node *, Tally> Tallies;
  for (Shard &Part : Watched->Shards) {
    std::scoped_lock Lock(Part.Mutex);
    Part.settle();
    for (const auto &[Memory, Of] : Part.Owners) {
      Tally &Sum = Tallies[Of.Requester];
      Sum.Bytes += Of.Bytes;
      Sum.Calls.insert(Of.Call);
    }
  }

  std::scoped_lock Lock(Process::get().Mutex);
  clearTallies();
  for (const auto &[Requester, Sum] : Tallies) {
    Watched->Tallied.push_back(Requester);
    publish(Requester->Extras[Extra::LiveBytes], Sum.Bytes);
    publish(Requester->Extras[Extra::LiveCalls], Sum.Calls.size());
  }
}

void forgetLiveMemory() {
  for (Shard &Part : Watched->Shards) {
    std::scoped_lock Lock(Part.Mutex);
    Part.Newest = nullptr;
    Part.Owners.clear();
  }
  std::scoped_lock Lock(Process::get().Mutex);
  clearTallies();
}

} // namespace jitscope::runtime
