//===- Environment.cpp - What a program is started with -------------------===//

#include "Environment.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include <cstdlib>
#include <sys/resource.h>
#include <vector>

namespace jitscope {

void askPythonToProfile(const std::string &Bootstrap,
                        const std::map<std::string, std::string> &Settings) {
  std::string SearchPath = Bootstrap;
  if (const char *Original = getenv("PYTHONPATH")) {
    // An empty entry would mean the current directory.
    if (*Original)
      absl::StrAppend(&SearchPath, ":", Original);
    setenv("_JITSCOPE_PYTHONPATH", Original, 1);
  }
  setenv("PYTHONPATH", SearchPath.c_str(), 1);
  setenv("_JITSCOPE_BOOTSTRAP", Bootstrap.c_str(), 1);
  for (const auto &[Name, Value] : Settings)
    setenv(("_JITSCOPE_" + Name).c_str(), Value.c_str(), 1);
}

void removeOurVariables() {
  const char *Bootstrap = getenv("_JITSCOPE_BOOTSTRAP");
  if (const char *SearchPath = getenv("PYTHONPATH");
      SearchPath && Bootstrap && getenv("_JITSCOPE_CHILDREN")) {
    std::vector<std::string> Entries = absl::StrSplit(SearchPath, ':');
    std::erase(Entries, Bootstrap);
    if (Entries.empty() && !getenv("_JITSCOPE_PYTHONPATH"))
      unsetenv("PYTHONPATH");
    else
      setenv("PYTHONPATH", absl::StrJoin(Entries, ":").c_str(), 1);
  }
  for (const char *Name : {"BOOTSTRAP", "CHILDREN", "COMMAND", "FOLDER",
                           "OPTIONS", "PYTHON", "PYTHONPATH", "VERSION"})
    unsetenv(absl::StrCat("_JITSCOPE_", Name).c_str());
}

void raiseStackLimit() {
  rlimit Stack;
  if (getrlimit(RLIMIT_STACK, &Stack) != 0 ||
      Stack.rlim_cur >= RLIM_INFINITY / 3)
    return;
  Stack.rlim_cur = std::min(3 * Stack.rlim_cur, Stack.rlim_max);
  setrlimit(RLIMIT_STACK, &Stack);
}

} // namespace jitscope
