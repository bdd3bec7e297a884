//===- Lines.cpp - The C ABI of lines.h -----------------------------------===//

#include "jitscope/lines.h"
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

int jitscope_add_code(const jitscope_code *Code,
                      uint64_t SymbolAddress) noexcept {
  if (!Code || SymbolAddress <= Code->symbol_offset || Code->size > UINT32_MAX)
    return EINVAL;
  return guarded([&] {
    auto Loaded = LoadedCode::copy(*Code, SymbolAddress - Code->symbol_offset);
    std::scoped_lock Lock(Process::get().Mutex);
    if (Loaded)
      SourceLines::get().addCode(Loaded);
    return Loaded ? 0 : EINVAL;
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
