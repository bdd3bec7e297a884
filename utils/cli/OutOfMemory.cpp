//===- OutOfMemory.cpp - What to say when memory runs out -----------------===//

#include "OutOfMemory.h"
#include "runtime/os/StatusLine.h"
#include "text/Text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include <cstdio>
#include <cstdlib>
#include <new>
#include <sys/resource.h>

namespace jitscope {

static std::string describeLimits() {
  std::vector<std::string> Limits;
  for (auto [Resource, Option] :
       {std::pair(RLIMIT_AS, "-v"), std::pair(RLIMIT_DATA, "-d")})
    if (rlimit Limit{};
        getrlimit(Resource, &Limit) == 0 && Limit.rlim_cur != RLIM_INFINITY)
      Limits.push_back(absl::StrCat("the limit of ", Limit.rlim_cur >> 20,
                                    " MiB (ulimit ", Option, " ",
                                    Limit.rlim_cur >> 10, ")"));
  return Limits.empty() ? "the system's own limit, as no ulimit is set"
                        : absl::StrJoin(Limits, " or ");
}

void exitIfOutOfMemory(const std::vector<std::string> &Paths) {
  std::string Names =
      absl::StrJoin(Paths, " and ", [](std::string *Out, const auto &Path) {
        *Out += Path == "-" ? "standard input" : escapeControls(Path);
      });
  // It is put together now, as there will be no memory for that later.
  static std::string Message;
  Message = absl::StrCat("jitscope: ", Names, ": out of memory at ",
                         describeLimits(), "\n");
  std::set_new_handler([] {
    runtime::status_line::hide();
    std::fputs(Message.c_str(), stderr);
    std::_Exit(2);
  });
}

} // namespace jitscope
