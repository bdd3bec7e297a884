//===- CodeMap.cpp - From an address to a source line ---------------------===//

#include "runtime/lines/CodeMap.h"

#include <algorithm>
#include <atomic>
#include <ranges>

namespace jitscope::runtime {

static constexpr uintptr_t PageSize = 4096;
/// By page number, which wraps round.
static constinit std::atomic<bool> HoldsCode[1 << 16];

static std::atomic<bool> &getPageFlag(uintptr_t Address) {
  return HoldsCode[Address / PageSize % std::size(HoldsCode)];
}

static constinit std::atomic<uintptr_t> LowestCode = UINTPTR_MAX;
static constinit std::atomic<uintptr_t> HighestCode = 0;

bool mayBeCode(uintptr_t Address) {
  return Address >= LowestCode.load(std::memory_order_relaxed) &&
         Address <= HighestCode.load(std::memory_order_relaxed) &&
         getPageFlag(Address).load(std::memory_order_relaxed);
}

static void markAsCode(uintptr_t Start, uintptr_t End) {
  LowestCode = std::min(LowestCode.load(), Start);
  HighestCode = std::max(HighestCode.load(), End);
  for (uintptr_t Page = Start - (Start % PageSize); Page <= End;
       Page += PageSize)
    getPageFlag(Page) = true;
}

void CodeMap::codeLoaded(const std::shared_ptr<const LoadedCode> &Code) {
  auto Stale = Sections.lower_bound(Code->End);
  while (Stale != Sections.begin() &&
         std::prev(Stale)->second.Code->End > Code->Start)
    Sections.erase(std::prev(Stale));
  if (!Code->Places.empty()) {
    markAsCode(Code->Start, Code->End);
    Sections.emplace(Code->Start, Section{Code});
  }
}

CodeMap::Section *CodeMap::findSection(uintptr_t Address) {
  auto After = Sections.upper_bound(Address);
  if (After == Sections.begin() ||
      Address >= std::prev(After)->second.Code->End)
    return nullptr;
  return &std::prev(After)->second;
}

std::optional<CodeMap::KnownPlace> CodeMap::find(uintptr_t Address) {
  if (Section *Found = findSection(Address))
    if (std::optional<uint32_t> Index = Found->Code->findPlace(Address))
      return KnownPlace{Found, *Index, Address};
  return std::nullopt;
}

bool CodeMap::hasLinesOf(const Function &Wanted, uintptr_t Address) {
  const Section *In = findSection(Address);
  return In && std::ranges::any_of(In->Code->Functions, [&](const Function &F) {
           return std::tie(F.Name, F.Signature, F.File, F.Line) ==
                  std::tie(Wanted.Name, Wanted.Signature, Wanted.File,
                           Wanted.Line);
         });
}

uint64_t CodeMap::countSamples(uintptr_t Start, uintptr_t End) {
  uint64_t Count = 0;
  if (const Section *In = findSection(Start))
    for (auto I = In->Hits.lower_bound(Start);
         I != In->Hits.end() && I->first < End; ++I)
      Count += I->second;
  return Count;
}

void CodeMap::explain(const std::shared_ptr<const Explanation> &Explained) {
  Section *In = findSection(Explained->Start);
  if (!In || Explained->Records.empty())
    return;
  In->Explanations[Explained->End] = Explained;
  for (auto I = In->SampledAs.lower_bound({Explained->Start});
       I != In->SampledAs.end() && I->first.Address < Explained->End; ++I)
    Sampled[I->second].Explained = Explained;
}

/// Calls that have returned leave their return addresses behind, in the parts
/// of newer frames that nothing has written to yet. The tree tells them apart.
bool CodeMap::canBeOnStack(KnownPlace Call, const Function *Running) const {
  const LoadedCode &Code = *Call.In->Code;
  bool IsUnprobed = true;
  for (std::optional<uint32_t> I = Call.Index; I && Running;
       I = Code.Places[*I].InlinedAt) {
    const Function &In = Code.Functions[Code.Places[*I].Function];
    // Not by line, as a launcher has that of its loop.
    if (In.Name == Running->Name && In.File == Running->File)
      return true;
    IsUnprobed &= !In.Skipped.empty() || Functions.isSkipped(In);
  }
  return IsUnprobed;
}

uint32_t CodeMap::markSampled(KnownPlace Known, Work Does) {
  Section &In = *Known.In;
  const LoadedCode &Code = *In.Code;
  std::vector<SampleKey> Chain;
  for (std::optional<uint32_t> I = Known.Index; I;
       I = Code.Places[*I].InlinedAt)
    Chain.push_back({.Index = *I});
  if (!Code.Tags.empty())
    Chain.front().Does = Does;
  if (Code.IsSampledByInstruction) {
    Chain.front().Address = Known.Address;
    ++In.Hits[Known.Address];
  }

  std::optional<uint32_t> Outer;
  for (const SampleKey &Key : std::views::reverse(Chain)) {
    if (!In.SampledAs.contains(Key)) {
      const LoadedCode::Place &P = Code.Places[Key.Index];
      const Function &F = Code.Functions[P.Function];
      auto Next = In.Explanations.upper_bound(Key.Address);
      bool IsExplained =
          Next != In.Explanations.end() && Next->second->Start <= Key.Address;
      Sampled.push_back({Functions.intern(F, !F.Skipped.empty()), P.File,
                         P.Line, Outer, Key.Does, Key.Address,
                         IsExplained ? Next->second : nullptr});
      In.SampledAs[Key] = Sampled.size() - 1;
    }
    Outer = In.SampledAs[Key];
  }
  return Outer.value_or(0);
}

/// A timer's signal arrives after the instruction that held it up. So a sample
/// of a reference count's update points at the next instruction.
static Work classifyInstruction(const LoadedCode &Code, uintptr_t Executing) {
  return Code.findTag(Executing - 1).Does == Work::Refcounts ? Work::Refcounts
                                                             : Work::Own;
}

Work CodeMap::classifyCallee(Work Tagged, uintptr_t Executing) {
  if (Tagged == Work::Own)
    return Libraries.classify(Executing);
  // Dropping the last reference frees the memory, outside jitted code.
  if (Tagged == Work::Refcounts && Libraries.classify(Executing) != Work::Own)
    return Work::Allocation;
  return Tagged;
}

std::optional<uint32_t> CodeMap::locate(std::span<const uintptr_t> Addresses,
                                        const Function *Running) {
  uintptr_t Executing = Addresses.front();
  if (std::optional<KnownPlace> At = find(Executing))
    return markSampled(*At, classifyInstruction(*At->In->Code, Executing));
  for (uintptr_t Return : Addresses.subspan(1))
    if (std::optional<KnownPlace> Call = find(Return - 1);
        Call && canBeOnStack(*Call, Running))
      return markSampled(
          *Call,
          classifyCallee(Call->In->Code->findTag(Return - 1).Does, Executing));
  return std::nullopt;
}

} // namespace jitscope::runtime
