//===- SourceLines.cpp - What the process knows of source lines -----------===//

#include "runtime/lines/SourceLines.h"
#include "runtime/lines/RunningNode.h"

namespace jitscope::runtime {

SourceLines &SourceLines::get() {
  static auto *Instance = new SourceLines;
  return *Instance;
}

void SourceLines::setModes(int NewModes) {
  // Code that counted them for an earlier profile may not be the code that runs
  // now.
  if (NewModes & ~Modes & JITSCOPE_COUNT_LINES)
    for (auto &[Key, Known] : Sources)
      Known.CountableLines.clear();
  Modes = NewModes;
  Sampler::get().offerJob(*this);
}

void SourceLines::addCode(const std::shared_ptr<const LoadedCode> &Loaded) {
  for (CodeListener *Each : CodeListeners)
    Each->codeLoaded(Loaded);
  Shared.BriefCalls = this;
}

void SourceLines::addSource(const SourceKey &Key, std::string_view Text,
                            std::span<const uint32_t> CountableLines) {
  Source &Known = Sources[Key];
  // One module may have code for more of a function's lines than another.
  if (!Known.Text.starts_with(Text)) {
    Known.HasChanged |= !Text.starts_with(Known.Text);
    Known.Text = Text;
  }
  Known.CountableLines.insert(CountableLines.begin(), CountableLines.end());
}

static void onTick(const CpuTimer *Sender, const void *Context) {
  CpuTimer *Own = Locals.Recorded ? Locals.Recorded->getTimer() : nullptr;
  if (!Own || Own != Sender)
    return;
  const jitscope_node *Current = Locals.Current;
  bool IsJitted =
      Current != &Sentinel && static_cast<const Node *>(Current)->IsJitted;
  Own->add(Context, IsJitted ? Current : nullptr,
           Locals.Recorded->Tree.getOwner(), mayBeCode);
}

bool SourceLines::canSee(const jitscope_function &Described,
                         const void *Address) {
  return Code.hasLinesOf(Function::copy(Described),
                         reinterpret_cast<uintptr_t>(Address));
}

bool SourceLines::watch(Thread &Self) {
  // Nobody has asked for these samples, so they must be harmless.
  if (!samplesLines() && !CpuTimer::sparesSystemCalls())
    return false;
  if (int Signal = CpuTimer::claimSignal(onTick);
      !Signal || Shared.Mutex.hadBlocked(Signal))
    return false;
  Self.HasBriefCalls = HasBriefCalls = true;
  Sampler::get().offerJob(*this);
  return true;
}

/// The node's function, or its caller if it has no lines: a region has none,
/// and nor has generated code, whose file is a name such as <pytensor>.
static const Function *findWithLines(const Node &Current,
                                     const std::vector<Function> &Functions) {
  for (const Node *At = &Current; At->Parent; At = At->Parent)
    if (const Function &F = Functions[At->Function];
        !At->IsRegion && (F.Line || !F.File.starts_with('<')))
      return &F;
  return nullptr;
}

void SourceLines::collect(Thread &Sampled) {
  while (std::optional<CpuSample> Sample = Sampled.getTimer()->take()) {
    const auto &Current = *static_cast<const Node *>(Sample->Current);
    if (!Sampled.Tree.owns(Current))
      continue;
    const Function *Running = findWithLines(Current, Shared.Functions.getAll());
    std::optional<uint32_t> Place =
        Code.locate({Sample->Addresses.data(), Sample->Count}, Running);
    const auto *Owner = static_cast<const Node *>(Sample->Owner);
    const Node &In = findRunningNode(Current, Owner, Code.getSampled(), Place);
    if (Owner && Sampled.HasBriefCalls)
      Sampled.CodeSamples[{Owner->Index, In.Index}].add(Sample->WeightNs);
    if (Place && samplesLines())
      Sampled.LineSamples[{In.Index, *Place}].add(Sample->WeightNs);
  }
}

void SourceLines::sample() {
  std::optional<int> Signal;
  for (Thread *Live : Shared.LiveThreads) {
    // Until then the program is spared our handler, and may set up its own.
    if (!Live->HasBriefCalls && !(samplesLines() && Live->Tree.hasCalls())) {
      stopTimer(*Live);
      continue;
    }
    if (!Signal)
      Signal = CpuTimer::claimSignal(onTick);
    Failures += !Live->addTimer().start(*Signal);
    collect(*Live);
  }
}

void SourceLines::stopTimer(Thread &Sampled) {
  if (CpuTimer *Timer = Sampled.getTimer()) {
    Timer->stop();
    try {
      collect(Sampled);
    } catch (const std::bad_alloc &) {
      ++Failures;
    }
  }
}

void SourceLines::stop() {
  for (Thread *Live : Shared.LiveThreads)
    stopTimer(*Live);
}

void SourceLines::threadEnding(Thread &Ending) {
  stopTimer(Ending);
  Ending.removeTimer();
}

/// A child has none of its parent's timers.
void SourceLines::forked() {
  if (Locals.Recorded)
    Locals.Recorded->removeTimer();
}

} // namespace jitscope::runtime
