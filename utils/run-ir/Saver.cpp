//===- Saver.cpp - Saving the profile and printing its summary ------------===//

#include "Saver.h"

#include "runtime/abi/Host.h"

#include <cstdio>
#include <filesystem>

namespace jitscope {

static std::string resolveOrExit(const std::string &Pattern) {
  constexpr int BadUsageOrInput = 2;
  int Failed = 0;
  char *Result = __jitscope_resolve_output(Pattern.c_str(), &Failed);
  std::string Text = Result;
  jitscope_free(Result);
  if (!Failed)
    return Text;
  fprintf(stderr, "jitscope: %s\n", Text.c_str());
  exit(BadUsageOrInput);
}

Saver::Saver(const std::string &Output, bool Quiet, const std::string &Page)
    : Path(resolveOrExit(Output)),
      ShownPath(Output.find('{') == std::string::npos ? Output : Path),
      Page(Page.empty() ? "" : resolveOrExit(Page)), Quiet(Quiet) {}

void Saver::keepSaved(jitscope_recording *Recording) const {
  std::error_code Ignored;
  std::string Command = std::filesystem::read_symlink("/proc/self/exe", Ignored)
                            .replace_filename("jitscope");
  __jitscope_begin_run(Recording, Path.c_str(), ShownPath.c_str(), Page.c_str(),
                       Command.c_str(), Quiet, /*IsChild=*/false);
}

void Saver::saveAndShow() {
  // The program's own output comes before the summary.
  fflush(nullptr);
  __jitscope_end_run("");
}

} // namespace jitscope
