//===- RunCommand.cpp - jitscope run --------------------------------------===//

#include "RunCommand.h"
#include "Installation.h"
#include "OutputFile.h"

#include "runtime/os/OutputPath.h"

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include <cstring>
#include <filesystem>
#include <sys/resource.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace jitscope {

static absl::Status systemError(const std::string &What, int Error = errno) {
  return absl::InvalidArgumentError(What + ": " + std::strerror(Error));
}

static absl::Status checkProgram(const RunOptions &Options) {
  const std::vector<std::string> &Program = Options.Program;
  if (Program.empty() || (Program.size() == 1 && Program[0] == "-m"))
    return absl::InvalidArgumentError(
        "nothing to run: give a script, a .ll or .bc file, or -m and a module");
  if (Program[0].starts_with('-'))
    return absl::OkStatus();
  if (access(Program[0].c_str(), R_OK) != 0)
    return systemError("cannot run " + Program[0]);
  return absl::OkStatus();
}

namespace {
/// With their placeholders filled in.
struct OutputPaths {
  std::string Profile;
  /// As the user gave it, unless it had placeholders.
  std::string ShownProfile;
  std::string Page;
};
} // namespace

/// The program takes this process's place, so it has the same {pid}.
static absl::StatusOr<OutputPaths> resolveOutputs(const RunOptions &Options) {
  if (Options.Output.empty())
    return absl::InvalidArgumentError("-o needs a file name");
  OutputPaths Paths;
  try {
    Paths.Profile = runtime::resolveOutputPath(Options.Output, "the profile");
    if (!Options.Page.empty())
      Paths.Page = runtime::resolveOutputPath(Options.Page, "the page");
  } catch (const std::runtime_error &Error) {
    return absl::InvalidArgumentError(Error.what());
  }
  bool HasPlaceholder = Options.Output.find('{') != std::string::npos;
  Paths.ShownProfile = HasPlaceholder ? Paths.Profile : Options.Output;

  const std::string &Program = Options.Program[0];
  absl::Status Safe = checkNotInput(Paths.Profile, "the profile", {Program});
  if (!Paths.Page.empty())
    Safe.Update(
        checkNotInput(Paths.Page, "the page", {Program, Paths.Profile}));
  if (!Safe.ok())
    return Safe;
  return Paths;
}

static absl::Status checkGlobs(const RunOptions &Options) {
  for (const auto &[Which, Values] : Options.Given)
    for (const std::string &Glob : Values)
      if (Glob.find(';') != std::string::npos)
        return absl::InvalidArgumentError(
            "a glob cannot hold ';', as '" + Glob +
            "' does; repeat the option to give several");
  return absl::OkStatus();
}

/// In the table's order, so that the same options always name the same cache.
static std::string formatOptions(const RunOptions &Options,
                                 std::optional<Option::Purpose> Only = {}) {
  std::vector<std::string> Parts;
  for (const auto &[Which, Values] : Options.Given)
    for (const std::string &Value : Values)
      if (!Only || Which->IsFor == Only)
        Parts.push_back(Which->isFlag()
                            ? Which->Name
                            : absl::StrCat(Which->Name, "=", Value));
  return absl::StrJoin(Parts, ";");
}

/// A probed frame is larger, and a recursion that fits must go on fitting. New
/// threads take their default from this limit too.
static void doubleStackLimit() {
  rlimit Stack;
  if (getrlimit(RLIMIT_STACK, &Stack) != 0 ||
      Stack.rlim_cur >= RLIM_INFINITY / 2)
    return;
  Stack.rlim_cur = std::min(2 * Stack.rlim_cur, Stack.rlim_max);
  setrlimit(RLIMIT_STACK, &Stack);
}

static absl::Status start(std::vector<std::string> Command,
                          const std::vector<std::string> &Program) {
  Command.insert(Command.end(), Program.begin(), Program.end());
  doubleStackLimit();
  return execute(std::move(Command));
}

/// Python itself runs the script, with the user's own command line, so nothing
/// about the run is imitated. A sitecustomize module starts the profiler, from
/// the variables set here, and puts the environment back as it was.
static absl::Status runPython(const RunOptions &Options,
                              const OutputPaths &Paths) {
  if (!Options.Entry.empty())
    return absl::InvalidArgumentError("--entry is for a .ll or .bc file");
  std::optional<Python> Found = findPython();
  if (!Found)
    return handOverToLauncher(
        Options.CommandLine,
        absl::FailedPreconditionError(
            "to run Python, use the jitscope command that pip installs, or "
            "python -m jitscope"));

  std::string SearchPath = Found->Bootstrap;
  if (const char *Original = getenv("PYTHONPATH")) {
    // An empty entry would mean the current directory.
    if (*Original)
      absl::StrAppend(&SearchPath, ":", Original);
    setenv("_JITSCOPE_PYTHONPATH", Original, 1);
  }
  setenv("PYTHONPATH", SearchPath.c_str(), 1);
  setenv("_JITSCOPE_BOOTSTRAP", Found->Bootstrap.c_str(), 1);
  setenv("_JITSCOPE_OUTPUT", Paths.Profile.c_str(), 1);
  setenv("_JITSCOPE_SHOWN_OUTPUT", Paths.ShownProfile.c_str(), 1);
  setenv("_JITSCOPE_OPTIONS", formatOptions(Options).c_str(), 1);
  setenv("_JITSCOPE_PAGE", Paths.Page.c_str(), 1);
  setenv("_JITSCOPE_QUIET", Options.Quiet ? "1" : "", 1);
  return start(Found->Command, Options.Program);
}

static bool isIR(const fs::path &Program) {
  std::string Extension = absl::AsciiStrToLower(Program.extension().string());
  return !Program.string().starts_with('-') &&
         (Extension == ".ll" || Extension == ".bc");
}

static absl::Status runIR(const RunOptions &Options, const OutputPaths &Paths) {
  for (const auto &[Which, Values] : Options.Given)
    if (!Values.empty() && Which->IsFor != Option::Pass &&
        Which->IsFor != Option::Recording)
      return absl::InvalidArgumentError(
          absl::StrCat("--", Which->Name, " is for Python programs"));
  std::optional<fs::path> Runner = findSibling("jitscope-run-ir");
  if (!Runner)
    return handOverToLauncher(
        Options.CommandLine,
        absl::FailedPreconditionError(
            "this jitscope was built without LLVM, so it cannot run IR"));
  unsetenv("_JITSCOPE_PYTHON");
  unsetenv("_JITSCOPE_BOOTSTRAP");
  return start({*Runner, Paths.Profile, Paths.ShownProfile, Paths.Page,
                Options.Quiet ? "1" : "", formatOptions(Options, Option::Pass),
                formatOptions(Options, Option::Recording), Options.Entry},
               Options.Program);
}

absl::Status runProgram(const RunOptions &Options) {
  for (const absl::Status &Check : {checkProgram(Options), checkGlobs(Options)})
    if (!Check.ok())
      return Check;
  absl::StatusOr<OutputPaths> Paths = resolveOutputs(Options);
  if (!Paths.ok())
    return Paths.status();
  return isIR(Options.Program[0]) ? runIR(Options, *Paths)
                                  : runPython(Options, *Paths);
}

} // namespace jitscope
