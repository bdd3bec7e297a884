//===- PythonSampler.cpp - Sampling Python's stacks -----------------------===//

#include "runtime/python/PythonSampler.h"
#include "runtime/os/Clock.h"
#include "runtime/os/OwnProcess.h"
#include "runtime/os/System.h"

#include <algorithm>
#include <dlfcn.h>
#include <utility>

namespace jitscope::runtime::python {

/// Never destroyed, like the process's other records.
static PythonSampler *Instance = nullptr;

//===-- Switching on and off ----------------------------------------------===//

template <typename T = uintptr_t> static T findSymbol(const char *Name) {
  return reinterpret_cast<T>(dlsym(RTLD_DEFAULT, Name));
}

/// The caller must not hold the mutex, which a thread in dlopen may need.
bool PythonSampler::findEntryPoints() {
  GetOwnThreadState =
      findSymbol<uintptr_t (*)()>("PyGILState_GetThisThreadState");
  auto GetMain = findSymbol<uintptr_t (*)()>("PyInterpreterState_Main");
  auto GetFirstThread =
      findSymbol<uintptr_t (*)(uintptr_t)>("PyInterpreterState_ThreadHead");
  std::optional<size_t> Offset = findThreadIdOffset();
  if (!GetOwnThreadState || !GetMain || !GetFirstThread || !Offset)
    return false;
  ThreadIdOffset = *Offset;

  // This field moves even between bug-fix releases, so it is found by value.
  constexpr size_t SearchedBytes = 1 << 14;
  MemoryCopy Memory;
  for (FirstThread = GetMain(); FirstThread < GetMain() + SearchedBytes;
       FirstThread += sizeof(uintptr_t))
    if (Memory.read(FirstThread) == GetFirstThread(GetMain()))
      return true;
  return false;
}

/// Tries the offsets, by reads that cannot crash if they are wrong.
bool PythonSampler::canReadOwnStack(uint32_t CallersLine) {
  if (!listThreads().contains(getThreadId()))
    return false;
  std::optional<RawStack> Stack =
      readStack(Python, GetOwnThreadState(), Codes, Codes);
  if (!Stack || Stack->empty())
    return false;
  const StackNamer::Code *Caller = Namer.findCode(Stack->back().Code, Codes);
  return Caller && Caller->IsOwn &&
         Caller->Lines.find(Stack->back().Instruction) == CallersLine;
}

bool PythonSampler::switchOn(unsigned MinorVersion, Folders Known,
                             uint32_t CallersLine) {
  Process &Shared = Process::get();
  if (!Instance) {
    const Layout *At = Layout::find(MinorVersion);
    if (!At)
      return false;
    std::unique_ptr<PythonSampler> Tried(new PythonSampler(
        {*At, findSymbol("PyCode_Type"), findSymbol("PyUnicode_Type"),
         findSymbol("PyBytes_Type")},
        std::move(Known)));
    if (!Tried->findEntryPoints() || !Tried->canReadOwnStack(CallersLine))
      return false;
    Instance = Tried.release();
    Shared.addObserver(*Instance);
  }
  std::scoped_lock Lock(Shared.Mutex);
  if (!std::exchange(Instance->IsOn, true))
    Instance->restart();
  setStackSource(Instance);
  Sampler::get().offerJob(*Instance);
  return true;
}

void PythonSampler::switchOff() {
  if (!Instance)
    return;
  std::scoped_lock Lock(Process::get().Mutex);
  Instance->IsOn = false;
  setStackSource(nullptr);
  Sampler::get().offerJob(*Instance);
}

void PythonSampler::restart() {
  Threads.clear();
  StartNs = PreviousNs = now();
  Random.seed(StartNs);
  schedule(StartNs, 0);
}

void PythonSampler::stop() {
  for (Thread &T : Shared.Threads)
    T.Stacks.Log = {};
  for (auto &[Id, Stacks] : Shared.UnrecordedThreads)
    Stacks.Log = {};
}

void PythonSampler::forked() { restart(); }

//===-- A thread's own stack ----------------------------------------------===//

uint64_t PythonSampler::hashOwnStack() const {
  uintptr_t ThreadState = GetOwnThreadState();
  return ThreadState ? python::hashOwnStack(Python, ThreadState) : 0;
}

uint32_t PythonSampler::findOwnFrame() {
  MemoryCopy Memory;
  std::optional<RawStack> Stack =
      readStack(Python, GetOwnThreadState(), Memory, Memory);
  return Stack ? Namer.name(*Stack, Memory, Memory, /*IsSite=*/true) : NoFrame;
}

//===-- Other threads' stacks ---------------------------------------------===//

std::map<pid_t, uintptr_t> PythonSampler::listThreads() {
  // It is also what ends a circle of stale pointers.
  constexpr size_t MaxListed = 1 << 14;
  std::map<pid_t, uintptr_t> States;
  size_t Listed = 0;
  ThreadList.refresh();
  // The newest comes first, and until it has started it has its parent's
  // handle. So the oldest has the last word.
  for (uintptr_t State = ThreadList.read(FirstThread);
       State && Listed++ < MaxListed;
       State = ThreadList.read(State + Layout::NextThread))
    if (uintptr_t Handle = ThreadList.read(State + Python.At.Thread.Handle))
      if (auto Id = ThreadList.read<pid_t>(Handle + ThreadIdOffset); Id > 0)
        States[Id] = State;
  return States;
}

PythonSampler::Watched &PythonSampler::watch(uintptr_t ThreadState) {
  Watched &Seen = Threads[ThreadState];
  Seen.SeenInRound = Round;
  return Seen;
}

uint32_t PythonSampler::readFrame(uintptr_t ThreadState, bool IsSite) {
  if (std::exchange(CodesRound, Round) != Round)
    Codes.refresh();
  MemoryCopy &Frames = watch(ThreadState).Frames;
  std::optional<RawStack> Stack =
      readMovingStack(Python, ThreadState, Frames, Codes);
  return Stack ? Namer.name(*Stack, Frames, Codes, IsSite) : NoFrame;
}

bool PythonSampler::lacksOnlyCore(pid_t Id, bool HasMostlyRun) {
  // An old kernel cannot be asked without using one of the program's
  // descriptors. A busy thread there has most likely lost its core to this one.
  static thread_local const bool MayOpenFiles = useOwnDescriptors();
  if (MayOpenFiles ? !isRunnable(Id) : !HasMostlyRun)
    return false;
  CrowdedRound = Round;
  return true;
}

/// An idle thread sleeps through. One that waits for the GIL wakes every 5 ms
/// to ask for it, and goes back to sleep where it was.
static void noteStir(Process &Shared, pid_t Id, uint64_t WeightNs) {
  constexpr uint64_t SwitchIntervalNs = 5'000'000;
  if (auto Found = Shared.PythonThreads.find(Id);
      Found != Shared.PythonThreads.end())
    Found->second.BlockedNs += std::max(WeightNs, SwitchIntervalNs);
}

void PythonSampler::look(pid_t Id, uintptr_t ThreadState, Sighting &Taken) {
  Watched &Seen = watch(ThreadState);
  uint64_t CpuNs = getThreadCpuNs(Id);
  if (Seen.CpuNs != CpuNs) {
    bool HasMostlyRun =
        CpuNs - Seen.CpuNs.value_or(CpuNs) > Taken.Weight.WeightNs / 2;
    constexpr uint64_t StirNs = 200'000;
    bool HasOnlyStirred =
        Seen.IsWaiting && CpuNs - Seen.CpuNs.value_or(0) < StirNs;
    Seen.CpuNs = CpuNs;
    uint32_t Before =
        std::exchange(Seen.Frame, readFrame(ThreadState, /*IsSite=*/false));
    Seen.IsWaiting =
        getThreadCpuNs(Id) == CpuNs && !lacksOnlyCore(Id, HasMostlyRun);
    if (HasOnlyStirred && Seen.IsWaiting && Seen.Frame == Before)
      noteStir(Shared, Id, Taken.Weight.WeightNs);
  } else if (!Seen.IsWaiting) {
    Seen.IsWaiting = !lacksOnlyCore(Id, /*HasMostlyRun=*/false);
  }
  Taken.Frame = Seen.Frame;
  Taken.IsWaiting = Seen.IsWaiting;
}

namespace {
struct Whereabouts {
  /// The root or region in which the thread is running Python. Null if it is
  /// compiling, or is a parallel loop's worker.
  const Node *Host = nullptr;
  /// The jitted function that Python has called from there, if any.
  const Node *Called = nullptr;
};
} // namespace

static Whereabouts locate(const CallTree &Tree) {
  std::optional<CallTree::Position> Where = Tree.sample();
  Whereabouts Found{.Host = Where ? Where->Current : nullptr};
  for (; Found.Host && (Found.Host->IsJitted || Found.Host->IsDispatcher);
       Found.Host = Found.Host->Parent)
    if (Found.Host->IsJitted)
      Found.Called = Found.Host;
  return Found.Host && !Tree.isInCompiler(*Found.Host) ? Found : Whereabouts();
}

void PythonSampler::sampleCall(Thread &Sampled, const Node &Called,
                               uintptr_t ThreadState, Sighting Taken) {
  Taken.Node = Called.Index;
  uint64_t Calls = observe(Called.calls);
  if (Sampled.Question.isAsked()) {
    Taken.Frame = readFrame(ThreadState, /*IsSite=*/true);
    if (locate(Sampled.Tree).Called == &Called &&
        observe(Called.calls) == Calls) {
      Sampled.Question.withdraw();
      Sampled.Stacks.Totals.add(Taken);
      return;
    }
  }
  Sampled.Question.awaitAnswer(Taken);
}

static bool hasSite(const Node &Called) {
  return Called.Site != NoFrame ||
         (Called.Parent->IsDispatcher && Called.Parent->Site != NoFrame);
}

void PythonSampler::sampleRecorded(Thread &Sampled, uintptr_t ThreadState,
                                   Sighting Taken) {
  if (std::optional<Sighting> Answered = Sampled.Question.ask())
    Sampled.Stacks.Totals.add(*Answered);
  auto [Host, Called] = locate(Sampled.Tree);
  if (Called && !hasSite(*Called)) {
    sampleCall(Sampled, *Called, ThreadState, Taken);
    return;
  }
  Sampled.Question.withdraw();
  if (Called || !Host)
    return;
  Taken.Node = Host->Index;
  look(Sampled.LiveId, ThreadState, Taken);
  Sampled.Stacks.Totals.add(Taken);
  Sampled.Stacks.Log.add(Taken);
}

void PythonSampler::sampleUnrecorded(pid_t Id, uintptr_t ThreadState,
                                     Sighting Taken) {
  look(Id, ThreadState, Taken);
  if (Taken.Frame == NoFrame)
    return;
  auto &All = Shared.UnrecordedThreads;
  SampledStacks &Stacks =
      All[All.contains(Id) || All.size() < Process::MaxThreads ? Id : 0];
  Stacks.Totals.add(Taken);
  if (ActiveTimeline && !Taken.IsWaiting)
    Stacks.Log.add(Taken);
}

void PythonSampler::sample() {
  uint64_t Now = now();
  if (Now < DueNs)
    return;
  uint64_t CostBeforeNs = now(CLOCK_THREAD_CPUTIME_ID);
  // What happened while a very late sample was held up stays unexplained.
  constexpr uint64_t LatestNs = 100'000'000;
  uint64_t WeightNs =
      std::min(Now, DueNs + LatestNs) - std::exchange(PreviousNs, Now);
  Sighting Taken{.Ns = Now, .Weight = {1, WeightNs}};
  // In case it runs out of memory before it is done.
  DueNs = Now + LatestNs;

  ++Round;
  std::map<pid_t, uintptr_t> States = listThreads();
  for (Thread *Live : Shared.LiveThreads)
    if (auto Found = States.extract(Live->LiveId))
      sampleRecorded(*Live, Found.mapped(), Taken);
  for (auto [Id, ThreadState] : States)
    sampleUnrecorded(Id, ThreadState, Taken);
  // A thread that is in jitted code just now will soon need its blocks again.
  constexpr uint64_t KeptForRounds = 100;
  std::erase_if(Threads, [&](const auto &Each) {
    return Each.second.SeenInRound + KeptForRounds < Round;
  });
  schedule(Now, now(CLOCK_THREAD_CPUTIME_ID) - CostBeforeNs);
}

void PythonSampler::schedule(uint64_t Now, uint64_t CostNs) {
  // A short run needs its samples closer together, to have enough of them.
  constexpr uint64_t ShortestNs = 1'000'000;
  constexpr uint64_t LongestNs = 10'000'000;
  uint64_t PeriodNs = std::clamp((Now - StartNs) / 2000, ShortestNs, LongestNs);
  // Deep stacks and many threads get fewer, so that sampling takes no more than
  // 4% of a spare core, or 1% of one that the program needs.
  constexpr uint64_t WakingNs = 15'000;
  constexpr uint64_t CrowdedForRounds = 8;
  bool IsCrowded = CrowdedRound && Round < *CrowdedRound + CrowdedForRounds;
  MeanCostNs = ((3 * MeanCostNs) + CostNs) / 4;
  PeriodNs =
      std::max(PeriodNs, (IsCrowded ? 100 : 25) * (MeanCostNs + WakingNs));
  // A fixed period could fall into step with a periodic program.
  DueNs = Now + (PeriodNs / 2) + (Random() % PeriodNs);
}

} // namespace jitscope::runtime::python
