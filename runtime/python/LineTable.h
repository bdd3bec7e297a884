//===- LineTable.h - The lines of a code object -----------------*- C++ -*-===//

#ifndef JITSCOPE_PYTHON_LINETABLE_H
#define JITSCOPE_PYTHON_LINETABLE_H

#include <cstdint>
#include <string_view>
#include <vector>

namespace jitscope::runtime::python {

class LineTable {
public:
  LineTable() = default;
  /// \p Packed is its co_linetable, whose format changed after 3.10.
  LineTable(std::string_view Packed, uint32_t FirstLine, unsigned MinorVersion);

  /// An instruction without a line of its own gets that of the one before.
  uint32_t find(int64_t Instruction) const;

private:
  void add(int64_t Instruction, int64_t Line);

  struct Range {
    int64_t FirstInstruction;
    uint32_t Line;
  };
  std::vector<Range> Ranges;
};

} // namespace jitscope::runtime::python

#endif
