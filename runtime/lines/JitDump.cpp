//===- JitDump.cpp - The records of perf's jitdump file -------------------===//

#include "runtime/lines/JitDump.h"
#include "runtime/os/Clock.h"
#include "runtime/os/System.h"

#include <elf.h>
#include <unistd.h>

namespace jitscope::runtime {

#if defined(__x86_64__)
static constexpr uint32_t Machine = EM_X86_64;
#elif defined(__aarch64__)
static constexpr uint32_t Machine = EM_AARCH64;
#else
static constexpr uint32_t Machine = EM_NONE;
#endif

/// One after another, in this machine's byte order.
template <typename... T> static std::string pack(T... Numbers) {
  std::string Bytes;
  (Bytes.append(reinterpret_cast<const char *>(&Numbers), sizeof(Numbers)),
   ...);
  return Bytes;
}

static std::string makeRecord(uint32_t Kind, const std::string &Contents) {
  constexpr size_t HeaderBytes = 16;
  return pack(Kind, uint32_t(HeaderBytes + Contents.size()), now()) + Contents;
}

std::string formatDumpHeader() {
  constexpr uint32_t Magic = 0x4A695444, Version = 1, Bytes = 40, Padding = 0;
  constexpr uint64_t Flags = 0;
  return pack(Magic, Version, Bytes, Machine, Padding, uint32_t(getpid()),
              now(), Flags);
}

std::string formatDumpedFunction(std::string_view Name, std::string_view Code,
                                 std::span<const DumpedLine> Lines,
                                 uint64_t Index) {
  constexpr uint32_t CodeLoad = 0, DebugInfo = 2, Discriminator = 0;
  auto Address = reinterpret_cast<uint64_t>(Code.data());
  std::string Table = pack(Address, uint64_t(Lines.size()));
  for (const DumpedLine &Each : Lines)
    Table += pack(Each.Address, Each.Line, Discriminator) + Each.File + '\0';
  std::string Load = pack(uint32_t(getpid()), uint32_t(getThreadId()), Address,
                          Address, uint64_t(Code.size()), Index);
  Load.append(Name).append(1, '\0').append(Code);

  // A function's lines have to come before it.
  std::string Records = Lines.empty() ? "" : makeRecord(DebugInfo, Table);
  return Records + makeRecord(CodeLoad, Load);
}

} // namespace jitscope::runtime
