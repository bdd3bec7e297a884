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

std::optional<CodeMap::KnownPlace> CodeMap::find(uintptr_t Address) {
  auto After = Sections.upper_bound(Address);
  if (After == Sections.begin())
    return std::nullopt;
  Section &Found = std::prev(After)->second;
  if (std::optional<uint32_t> Index = Found.Code->findPlace(Address))
    return KnownPlace{&Found, *Index};
  return std::nullopt;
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

uint32_t CodeMap::markSampled(KnownPlace Known) {
  const LoadedCode &Code = *Known.In->Code;
  std::vector<uint32_t> Chain;
  for (std::optional<uint32_t> I = Known.Index; I;
       I = Code.Places[*I].InlinedAt)
    Chain.push_back(*I);
  std::optional<uint32_t> Outer;
  for (uint32_t I : std::views::reverse(Chain)) {
    if (!Known.In->SampledAs.contains(I)) {
      const LoadedCode::Place &P = Code.Places[I];
      const Function &In = Code.Functions[P.Function];
      Sampled.push_back(
          {Functions.intern(In, !In.Skipped.empty()), P.File, P.Line, Outer});
      Known.In->SampledAs[I] = Sampled.size() - 1;
    }
    Outer = Known.In->SampledAs[I];
  }
  return Outer.value_or(0);
}

std::optional<uint32_t> CodeMap::locate(std::span<const uintptr_t> Addresses,
                                        const Function *Running) {
  if (std::optional<KnownPlace> Executing = find(Addresses.front()))
    return markSampled(*Executing);
  for (uintptr_t Return : Addresses.subspan(1))
    if (std::optional<KnownPlace> Call = find(Return - 1);
        Call && canBeOnStack(*Call, Running))
      return markSampled(*Call);
  return std::nullopt;
}

} // namespace jitscope::runtime
