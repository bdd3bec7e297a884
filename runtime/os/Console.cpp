//===- Console.cpp - What jitscope says on standard error -----------------===//

#include "runtime/os/Console.h"

#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

namespace jitscope::runtime {

void Console::say(std::initializer_list<std::string_view> Texts) const {
  if (!isOpen())
    return;
  for (std::string_view Text : Texts)
    if (writeAll(STDERR_FILENO, Text) != 0)
      return;
}

void Console::conclude(const std::string &Command, std::string_view Profile,
                       bool Quiet, const std::string &Page) const {
  Quiet = Quiet || !isOpen();
  if (Quiet && Page.empty())
    return;
  // A pipe, since the limit on file size also holds for a file in memory.
  int Ends[2] = {-1, -1};
  int Error = pipe2(Ends, O_CLOEXEC) == 0 ? 0 : errno;
  auto [ReadEnd, WriteEnd] = Ends;

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, ReadEnd, STDIN_FILENO);
  if (!isOpen())
    posix_spawn_file_actions_addopen(&Actions, STDERR_FILENO, "/dev/null",
                                     O_WRONLY, 0);
  if (!Quiet)
    posix_spawn_file_actions_adddup2(&Actions, STDERR_FILENO, STDOUT_FILENO);
  const char *Arguments[] = {"jitscope",
                             "_conclude",
                             "--html",
                             Page.c_str(),
                             Quiet ? "--quiet" : nullptr,
                             nullptr};
  pid_t Child = 0;
  if (!Error)
    Error = posix_spawn(&Child, Command.c_str(), &Actions, nullptr,
                        const_cast<char **>(Arguments), environ);
  posix_spawn_file_actions_destroy(&Actions);

  close(ReadEnd);
  if (Error)
    say({"jitscope: cannot run ", Command, ": ", strerror(Error), "\n"});
  else
    writeAll(WriteEnd, Profile);
  close(WriteEnd);
  while (!Error && waitpid(Child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

} // namespace jitscope::runtime
