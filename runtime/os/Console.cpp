//===- Console.cpp - What jitscope says on standard error -----------------===//

#include "runtime/os/Console.h"

#include <algorithm>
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

static std::string quoteForShell(const std::string &Text) {
  if (std::ranges::all_of(Text, [](unsigned char C) {
        return isalnum(C) || strchr("._-/", C);
      }))
    return Text;
  std::string Quoted = "'";
  for (char C : Text)
    Quoted += C == '\'' ? std::string("'\\''") : std::string(1, C);
  return Quoted + "'";
}

void Console::saySaved(const std::string &Path) const {
  say({"\nSaved. For more: jitscope report ", quoteForShell(Path),
       " --view program\n"});
}

void Console::sayNotSaved(std::string_view Path, int Error) const {
  say({"jitscope: cannot write the profile to ", Path, ": ", strerror(Error),
       "\n"});
}

void Console::conclude(const std::string &Command, std::string_view Profile,
                       bool Quiet, const std::string &Page) const {
  if ((Quiet || !isOpen()) && Page.empty())
    return;
  // A pipe, since the limit on file size also holds for a file in memory.
  int Ends[2] = {-1, -1};
  int Error = pipe2(Ends, O_CLOEXEC) == 0 ? 0 : errno;
  auto [ReadEnd, WriteEnd] = Ends;

  // The command arranges its own descriptors, as file actions would need
  // malloc.
  fcntl(ReadEnd, F_SETFD, 0);
  std::string Input = std::to_string(ReadEnd);
  const char *Loudness = !isOpen() ? "silent" : Quiet ? "errors" : "summary";
  const char *Arguments[] = {"jitscope", "_conclude",  Input.c_str(), Loudness,
                             "--html",   Page.c_str(), nullptr};
  pid_t Child = 0;
  if (!Error)
    Error = posix_spawn(&Child, Command.c_str(), nullptr, nullptr,
                        const_cast<char **>(Arguments), environ);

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
