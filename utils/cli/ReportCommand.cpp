//===- ReportCommand.cpp - jitscope report --------------------------------===//

#include "ReportCommand.h"

#include "profile/Reader.h"

#include <cstdlib>
#include <iostream>
#include <unistd.h>

namespace jitscope {

static bool wantsColour() {
  const char *Refusal = getenv("NO_COLOR");
  const char *Terminal = getenv("TERM");
  return isatty(STDOUT_FILENO) && !(Refusal && *Refusal) &&
         !(Terminal && std::string_view(Terminal) == "dumb");
}

absl::Status printReport(const std::string &Path, ReportOptions Options) {
  std::ios::sync_with_stdio(false);
  absl::StatusOr<Profile> P = loadProfile(Path);
  if (!P.ok())
    return P.status();
  Options.Colours.UseColour = wantsColour();
  absl::Status Written = writeReport(std::cout, std::cerr, *P, Options);
  if (Written.ok() && !std::cout.flush())
    return absl::DataLossError("cannot write the report to standard output");
  return Written;
}

} // namespace jitscope
