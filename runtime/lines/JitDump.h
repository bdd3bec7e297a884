//===- JitDump.h - The records of perf's jitdump file -----------*- C++ -*-===//
//
// Linux defines them in tools/perf/Documentation/jitdump-specification.txt.
// Times are on the clock that "perf record -k mono" chooses.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_JITDUMP_H
#define JITSCOPE_RUNTIME_JITDUMP_H

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace jitscope::runtime {

/// The instructions from an address on come from this line.
struct DumpedLine {
  uint64_t Address;
  uint32_t Line;
  const char *File;
};

std::string formatDumpHeader();

/// \p Code is where it runs. \p Index must differ for each function in the
/// file.
std::string formatDumpedFunction(std::string_view Name, std::string_view Code,
                                 std::span<const DumpedLine> Lines,
                                 uint64_t Index);

} // namespace jitscope::runtime

#endif
