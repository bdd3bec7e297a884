//===- CompileStatus.cpp - Showing what is compiling ----------------------===//

#include "runtime/recording/CompileStatus.h"
#include "runtime/os/StatusLine.h"
#include "runtime/process/Process.h"

namespace jitscope::runtime {

/// Names the outermost, which the program has asked for. Those within it are
/// mostly the JIT's own helpers, and change too fast to read.
static std::string describeOpenCompilation() {
  Process &Shared = Process::get();
  std::scoped_lock Lock(Shared.Mutex);
  for (const Thread *T : Shared.LiveThreads) {
    const Compilation *Outermost = nullptr;
    for (std::optional<size_t> Index = T->Compilations.getOpenIndex(); Index;
         Index = Outermost->Parent)
      Outermost = &T->Compilations.getAll()[*Index];
    if (Outermost) {
      const Function &F = Shared.Functions.getAll()[Outermost->Function];
      return "compiling " + F.Name + F.Signature;
    }
  }
  return "";
}

void updateCompileStatus() {
  try {
    if (std::string Activity = describeOpenCompilation(); !Activity.empty())
      status_line::show(Activity);
    else
      status_line::hide();
  } catch (const std::bad_alloc &) {
    status_line::hide();
  }
}

} // namespace jitscope::runtime
