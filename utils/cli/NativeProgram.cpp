//===- NativeProgram.cpp - Machine code with a JIT or with probes ---------===//

#include "NativeProgram.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include <array>
#include <charconv>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace jitscope {

/// Asks the dynamic linker, as ldd does. Empty for a script or a static
/// program.
static std::string listLibraries(const fs::path &File) {
  Dl_info Linker;
  int Ends[2];
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives it as a number.
  if (!dladdr(reinterpret_cast<void *>(getauxval(AT_BASE)), &Linker) ||
      pipe2(Ends, O_CLOEXEC) != 0)
    return "";
  // The file's own folder may be where it looks for them.
  std::error_code Missing;
  fs::path Real = canonical(File, Missing);
  const char *Arguments[] = {Linker.dli_fname, "--list", Real.c_str(), nullptr};
  posix_spawn_file_actions_t Streams;
  posix_spawn_file_actions_init(&Streams);
  for (int Stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&Streams, Ends[1], Stream);
  pid_t Child = 0;
  int Error = posix_spawn(&Child, Arguments[0], &Streams, nullptr,
                          const_cast<char **>(Arguments), environ);
  posix_spawn_file_actions_destroy(&Streams);
  close(Ends[1]);

  std::string List;
  std::array<char, 4096> Piece;
  for (ssize_t Size; (Size = read(Ends[0], Piece.data(), Piece.size())) > 0;)
    List.append(Piece.data(), Size);
  close(Ends[0]);
  if (!Error)
    waitpid(Child, nullptr, 0);
  return List;
}

Linkage Linkage::of(const fs::path &File) {
  Linkage Found;
  for (absl::string_view Line : absl::StrSplit(listLibraries(File), '\n')) {
    Found.HasRuntime |= absl::StartsWith(Line, "\tlibjitscope_rt.so");
    for (const char *Prefix :
         {"\tlibLLVM.so.", "\tlibLLVM-", "\tlibLLVMOrcJIT.so."})
      if (absl::ConsumePrefix(&Line, Prefix))
        std::from_chars(Line.begin(), Line.end(), Found.LlvmMajor);
  }
  return Found;
}

static std::string namePreload(unsigned LlvmMajor) {
  return absl::StrCat("libjitscope_preload_llvm", LlvmMajor, ".so");
}

absl::Status preloadIntoNext(const fs::path &Folder, unsigned LlvmMajor,
                             const std::string &Name) {
  constexpr unsigned Oldest = 19, Newest = 22;
  std::vector<unsigned> Supported;
  for (unsigned Major = Oldest; Major <= Newest; ++Major)
    if (std::error_code Missing; exists(Folder / namePreload(Major), Missing))
      Supported.push_back(Major);
  if (!std::ranges::count(Supported, LlvmMajor))
    return absl::FailedPreconditionError(
        absl::StrCat("cannot profile ", Name, ": it uses LLVM ", LlvmMajor,
                     ", and this jitscope was built ",
                     Supported.empty() ? "without LLVM" : "for LLVM ",
                     absl::StrJoin(Supported, " and "),
                     ". It can be built for LLVM ", Oldest, " to ", Newest));

  // LD_PRELOAD has no way to quote these. This process outlives the program.
  std::string Place = Folder;
  if (Place.find_first_of(" :$") != std::string::npos)
    Place = absl::StrCat("/proc/", getpid(), "/fd/",
                         open(Folder.c_str(), O_PATH | O_CLOEXEC));
  std::string Libraries = absl::StrCat(Place, "/libjitscope_rt.so:", Place, "/",
                                       namePreload(LlvmMajor));
  // The user's come first, since a sanitizer's library insists on that.
  if (const char *Original = getenv("LD_PRELOAD")) {
    setenv("_JITSCOPE_LD_PRELOAD", Original, 1);
    Libraries = absl::StrCat(Original, ":", Libraries);
  }
  setenv("LD_PRELOAD", Libraries.c_str(), 1);
  return absl::OkStatus();
}

} // namespace jitscope
