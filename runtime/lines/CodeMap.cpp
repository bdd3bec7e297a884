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

bool CodeMap::add(const jitscope_code &Described, uintptr_t Start) {
  Section Added{
      .End = Start + Described.size,
      .Ranges = {Described.ranges, Described.ranges + Described.range_count}};
  // So that no place moves once another points to it.
  Added.Places.reserve(Described.place_count);
  for (const jitscope_place &P :
       std::span(Described.places, Described.place_count)) {
    if (!P.function || P.inlined_at > Added.Places.size())
      return false;
    auto [In, IsNew] = Added.Functions.try_emplace(P.function);
    if (IsNew)
      In->second = Function::copy(*P.function);
    Added.Places.push_back(
        {&In->second, copyOrEmpty(P.file), P.line,
         P.inlined_at ? &Added.Places[P.inlined_at - 1] : nullptr});
  }
  if (std::ranges::any_of(Added.Ranges, [&](jitscope_range R) {
        return R.place > Added.Places.size();
      }))
    return false;

  auto Stale = Sections.lower_bound(Added.End);
  while (Stale != Sections.begin() && std::prev(Stale)->second.End > Start)
    Sections.erase(std::prev(Stale));
  if (!Added.Places.empty()) {
    markAsCode(Start, Added.End);
    Sections.emplace(Start, std::move(Added));
  }
  return true;
}

CodeMap::KnownPlace *CodeMap::find(uintptr_t Address) {
  auto After = Sections.upper_bound(Address);
  if (After == Sections.begin() || std::prev(After)->second.End <= Address)
    return nullptr;
  auto &[Start, Found] = *std::prev(After);
  auto Next = std::ranges::upper_bound(Found.Ranges, Address - Start, {},
                                       &jitscope_range::offset);
  uint32_t Number = Next == Found.Ranges.begin() ? 0 : std::prev(Next)->place;
  return Number ? &Found.Places[Number - 1] : nullptr;
}

/// Calls that have returned leave their return addresses behind, in the parts
/// of newer frames that nothing has written to yet. The tree tells them apart.
bool CodeMap::canBeOnStack(const KnownPlace &Call,
                           const Function *Running) const {
  bool IsUnprobed = true;
  for (const KnownPlace *P = &Call; P && Running; P = P->InlinedAt) {
    // Not by line, as a launcher has that of its loop.
    if (P->In->Name == Running->Name && P->In->File == Running->File)
      return true;
    IsUnprobed &= !P->In->Skipped.empty() || Functions.isSkipped(*P->In);
  }
  return IsUnprobed;
}

uint32_t CodeMap::markSampled(KnownPlace &Known) {
  std::vector<KnownPlace *> Chain;
  for (KnownPlace *P = &Known; P; P = P->InlinedAt)
    Chain.push_back(P);
  std::optional<uint32_t> Outer;
  for (KnownPlace *P : std::views::reverse(Chain)) {
    if (!P->Sampled) {
      Sampled.push_back({Functions.intern(*P->In, !P->In->Skipped.empty()),
                         P->File, P->Line, Outer});
      P->Sampled = Sampled.size() - 1;
    }
    Outer = P->Sampled;
  }
  return Outer.value_or(0);
}

std::optional<uint32_t> CodeMap::locate(std::span<const uintptr_t> Addresses,
                                        const Function *Running) {
  if (KnownPlace *Executing = find(Addresses.front()))
    return markSampled(*Executing);
  for (uintptr_t Return : Addresses.subspan(1))
    if (KnownPlace *Call = find(Return - 1);
        Call && canBeOnStack(*Call, Running))
      return markSampled(*Call);
  return std::nullopt;
}

} // namespace jitscope::runtime
