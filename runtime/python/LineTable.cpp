//===- LineTable.cpp - The lines of a code object -------------------------===//
//
// CPython describes the formats in Objects/lnotab_notes.txt and in
// InternalDocs/code_objects.md.
//
//===----------------------------------------------------------------------===//

#include "runtime/python/LineTable.h"

#include <algorithm>

namespace jitscope::runtime::python {

/// Six bits in each byte, the lowest first. The lowest of all is the sign.
static int64_t readSigned(std::string_view Bytes) {
  constexpr uint8_t HasMore = 0x40;
  uint64_t Value = 0;
  for (size_t I = 0; I < std::min<size_t>(Bytes.size(), 6); ++I) {
    Value |= uint64_t(Bytes[I] & 0x3F) << (6 * I);
    if (!(Bytes[I] & HasMore))
      break;
  }
  return Value & 1 ? -int64_t(Value >> 1) : int64_t(Value >> 1);
}

/// How an entry of the kind \p Form moves the line. \p Rest follows its first
/// byte.
static int64_t readChange(unsigned Form, std::string_view Rest) {
  constexpr unsigned OneLine = 10, NoColumns = 13, NoLocation = 15;
  if (Form < OneLine || Form == NoLocation)
    return 0;
  return Form < NoColumns ? Form - OneLine : readSigned(Rest);
}

LineTable::LineTable(std::string_view Packed, uint32_t FirstLine,
                     unsigned MinorVersion) {
  int64_t Instruction = 0;
  int64_t Line = FirstLine;
  add(INT64_MIN, Line);
  if (MinorVersion == 10) {
    // Pairs of a length in bytes and a change of line.
    constexpr int8_t NoLine = -128;
    for (size_t I = 0; I + 1 < Packed.size(); I += 2) {
      if (auto Change = int8_t(Packed[I + 1]); Change != NoLine)
        add(Instruction, Line += Change);
      Instruction += uint8_t(Packed[I]) / 2;
    }
    return;
  }
  // Only an entry's first byte has its top bit set. Then come four bits for its
  // form, and three for its number of instructions, less one.
  for (size_t I = 0; I < Packed.size(); ++I)
    if (auto First = uint8_t(Packed[I]); First & 0x80) {
      Line += readChange((First >> 3) & 0xF, Packed.substr(I + 1));
      add(Instruction, Line);
      Instruction += (First & 7) + 1;
    }
}

void LineTable::add(int64_t Instruction, int64_t Line) {
  // A module's first instruction is at line 0.
  if (Line > 0 && (Ranges.empty() || Ranges.back().Line != Line))
    Ranges.push_back({Instruction, uint32_t(Line)});
}

uint32_t LineTable::find(int64_t Instruction) const {
  auto After = std::ranges::upper_bound(Ranges, Instruction, {},
                                        &Range::FirstInstruction);
  return After == Ranges.begin() ? 0 : std::prev(After)->Line;
}

} // namespace jitscope::runtime::python
