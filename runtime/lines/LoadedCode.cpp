//===- LoadedCode.cpp - The event of a JIT loading machine code -----------===//

#include "runtime/lines/LoadedCode.h"

#include <algorithm>
#include <span>

namespace jitscope::runtime {

std::shared_ptr<LoadedCode> LoadedCode::copy(const jitscope_code &Described,
                                             uintptr_t Start) {
  auto Copy = std::make_shared<LoadedCode>(LoadedCode{
      .Start = Start,
      .End = Start + Described.size,
      .Symbol = copyOrEmpty(Described.symbol),
      .SymbolAddress = Start + Described.symbol_offset,
      .Ranges = {Described.ranges, Described.ranges + Described.range_count}});
  std::map<const jitscope_function *, uint32_t> Indices;
  for (const jitscope_place &P :
       std::span(Described.places, Described.place_count)) {
    if (!P.function || P.inlined_at > Copy->Places.size())
      return nullptr;
    auto [In, IsNew] = Indices.try_emplace(P.function, Indices.size());
    if (IsNew)
      Copy->Functions.push_back(Function::copy(*P.function));
    Copy->Places.push_back(
        {In->second, copyOrEmpty(P.file), P.line,
         P.inlined_at ? std::optional(P.inlined_at - 1) : std::nullopt});
  }
  auto IsOutOfRange = [&](jitscope_range R) {
    return R.place > Copy->Places.size();
  };
  return std::ranges::any_of(Copy->Ranges, IsOutOfRange) ? nullptr : Copy;
}

std::optional<uint32_t> LoadedCode::findPlace(uintptr_t Address) const {
  auto Next = std::ranges::upper_bound(Ranges, Address - Start, {},
                                       &jitscope_range::offset);
  if (Address >= End || Next == Ranges.begin() || !std::prev(Next)->place)
    return std::nullopt;
  return std::prev(Next)->place - 1;
}

Tag LoadedCode::findTag(uintptr_t Address) const {
  auto Next =
      std::ranges::upper_bound(Tags, Address - Start, {}, &TagRange::Offset);
  return Next == Tags.begin() ? Tag() : std::prev(Next)->Value;
}

} // namespace jitscope::runtime
