//===- Lines.cpp - The C ABI of lines.h -----------------------------------===//

#include "jitscope/lines.h"
#include "runtime/abi/host.h"
#include "runtime/lines/PerfFiles.h"
#include "runtime/lines/SourceLines.h"
#include "runtime/process/Guarded.h"

using namespace jitscope::runtime;

int jitscope_set_line_modes(int Modes) noexcept {
  if (Modes & ~(JITSCOPE_SAMPLE_LINES | JITSCOPE_COUNT_LINES))
    return EINVAL;
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    SourceLines::get().setModes(Modes);
    return 0;
  });
}

static int addCode(const jitscope_code *Code, uint64_t SymbolAddress,
                   std::span<const jitscope::TagRange> Tags,
                   bool ByInstruction) {
  if (!Code || SymbolAddress <= Code->symbol_offset || Code->size > UINT32_MAX)
    return EINVAL;
  return guarded([&] {
    auto Loaded = LoadedCode::copy(*Code, SymbolAddress - Code->symbol_offset);
    if (!Loaded)
      return EINVAL;
    Loaded->Tags.assign(Tags.begin(), Tags.end());
    Loaded->IsSampledByInstruction = ByInstruction;
    std::scoped_lock Lock(Process::get().Mutex);
    SourceLines::get().addCode(Loaded);
    return 0;
  });
}

int jitscope_add_code(const jitscope_code *Code,
                      uint64_t SymbolAddress) noexcept {
  return addCode(Code, SymbolAddress, {}, /*ByInstruction=*/false);
}

int __jitscope_add_tagged_code(const jitscope::TaggedCode *Tagged,
                               uint64_t SymbolAddress,
                               int ByInstruction) noexcept {
  return addCode(&Tagged->Code, SymbolAddress, {Tagged->Tags, Tagged->TagCount},
                 ByInstruction);
}

uint64_t __jitscope_count_samples(uint64_t Start, uint64_t Size) noexcept {
  uint64_t Count = 0;
  guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    Count = SourceLines::get().getCode().countSamples(Start, Start + Size);
    return 0;
  });
  return Count;
}

int __jitscope_explain_code(uint64_t Start, uint64_t Size,
                            const char *Records) noexcept {
  return guarded([&] {
    auto Explained = std::make_shared<Explanation>(
        Explanation{Start, Start + Size, Records});
    std::scoped_lock Lock(Process::get().Mutex);
    SourceLines::get().getCode().explain(Explained);
    return 0;
  });
}

int jitscope_add_to_perf(const jitscope_code *Code, uint64_t SymbolAddress,
                         const jitscope_extent *Function) noexcept {
  if (!Code || SymbolAddress <= Code->symbol_offset || !Function ||
      !Function->name || Function->offset > Code->size ||
      Function->size > Code->size - Function->offset)
    return EINVAL;
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    addToPerfFiles(*Code, SymbolAddress - Code->symbol_offset, *Function);
    return 0;
  });
}

int jitscope_add_source(const jitscope_function *Described, const char *Text,
                        const uint32_t *Lines, uint64_t LineCount) noexcept {
  if (!Described || !Text || (LineCount && !Lines))
    return EINVAL;
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    SourceLines::get().addSource({copyOrEmpty(Described->name),
                                  copyOrEmpty(Described->file),
                                  Described->line},
                                 Text, {Lines, LineCount});
    return 0;
  });
}
