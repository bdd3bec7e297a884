//===- OutputPath.cpp - Where a profile goes ------------------------------===//

#include "runtime/os/OutputPath.h"
#include "runtime/os/Stream.h"
#include "runtime/os/System.h"

#include <cstring>
#include <unistd.h>

namespace jitscope::runtime {

static std::string findRank() {
  for (const char *Name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                           "RANK", "SLURM_PROCID"})
    if (const char *Rank = getenv(Name); Rank && *Rank)
      return Rank;
  throw std::runtime_error(
      "the output's name has {rank}, but neither MPI, Slurm "
      "nor $RANK gives one");
}

std::filesystem::path resolveOutputPath(std::string Pattern,
                                        const std::string &What) {
  constexpr std::pair<std::string_view, std::string (*)()> Placeholders[] = {
      {"{host}", getHostName},
      {"{pid}", [] { return std::to_string(getpid()); }},
      {"{rank}", findRank}};
  for (auto [Name, Find] : Placeholders)
    for (size_t At = 0; (At = Pattern.find(Name, At)) != std::string::npos;
         ++At)
      Pattern.replace(At, Name.size(), Find());

  std::filesystem::path Path = std::filesystem::absolute(Pattern);
  std::error_code Missing;
  std::filesystem::file_status Existing = status(Path, Missing);
  bool IsStream = isStream(Path);
  errno = EISDIR;
  if (is_directory(Existing) ||
      access((IsStream ? Path : Path.parent_path() / ".").c_str(), W_OK) != 0)
    throw std::runtime_error("cannot write " + What + " to " + Pattern + ": " +
                             strerror(errno));
  return Path;
}

} // namespace jitscope::runtime
