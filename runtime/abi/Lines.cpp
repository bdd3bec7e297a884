//===- Lines.cpp - The C ABI of lines.h -----------------------------------===//

#include "jitscope/lines.h"
#include "runtime/process/Guarded.h"
#include "runtime/process/Process.h"

using namespace jitscope::runtime;

int jitscope_set_line_modes(int Modes) noexcept {
  if (Modes & ~(JITSCOPE_SAMPLE_LINES | JITSCOPE_COUNT_LINES))
    return EINVAL;
  return guarded([&] {
    Process &Shared = Process::get();
    std::scoped_lock Lock(Shared.Mutex);
    // Code that counted them for an earlier profile may not be the code that
    // runs now.
    if (Modes & ~Shared.LineModes & JITSCOPE_COUNT_LINES)
      for (auto &[Key, Known] : Shared.Sources)
        Known.CountableLines.clear();
    Shared.LineModes = Modes;
    Shared.Sampling.update();
    return 0;
  });
}

int jitscope_add_code(const jitscope_code *Code,
                      uint64_t SymbolAddress) noexcept {
  if (!Code || SymbolAddress <= Code->symbol_offset || Code->size > UINT32_MAX)
    return EINVAL;
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    return Process::get().Code.add(*Code, SymbolAddress - Code->symbol_offset)
               ? 0
               : EINVAL;
  });
}

int jitscope_add_source(const jitscope_function *Described, const char *Text,
                        const uint32_t *Lines, uint64_t LineCount) noexcept {
  if (!Described || !Text || (LineCount && !Lines))
    return EINVAL;
  return guarded([&] {
    std::scoped_lock Lock(Process::get().Mutex);
    Source &Known =
        Process::get().Sources[{copyOrEmpty(Described->name),
                                copyOrEmpty(Described->file), Described->line}];
    // One module may have code for more of a function's lines than another.
    if (!Known.Text.starts_with(Text)) {
      Known.HasChanged |= !std::string_view(Text).starts_with(Known.Text);
      Known.Text = Text;
    }
    Known.CountableLines.insert(Lines, Lines + LineCount);
    return 0;
  });
}
