//===- PerfFiles.cpp - Describing jitted code to Linux's perf -------------===//

#include "runtime/lines/PerfFiles.h"
#include "runtime/lines/JitDump.h"
#include "runtime/os/Stream.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <ctime>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <vector>

namespace jitscope::runtime {

static const time_t LoadedAt = time(nullptr);

static void check(int Error) {
  if (Error)
    throw std::system_error(Error, std::generic_category());
}

namespace {
/// Opened anew for each function, as the program may close any descriptor.
class AppendedFile {
public:
  AppendedFile(const std::string &Path, int Flags)
      : File(open(Path.c_str(),
                  Flags | O_RDWR | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600)) {
    check(File < 0 ? errno : 0);
  }
  ~AppendedFile() { close(File); }
  AppendedFile(const AppendedFile &) = delete;
  AppendedFile &operator=(const AppendedFile &) = delete;

  void append(std::string_view Bytes) const {
    // Anyone can put a file in /tmp, under a name that is easy to guess.
    struct stat Status{};
    check(fstat(File, &Status) == 0 && S_ISREG(Status.st_mode) &&
                  Status.st_uid == geteuid() && Status.st_nlink == 1
              ? 0
              : EACCES);
    check(writeAll(File, Bytes));
  }

  /// perf learns of a dump by seeing it mapped as code.
  void announce() const {
    check(mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, File, 0) ==
                  MAP_FAILED
              ? errno
              : 0);
  }

private:
  int File;
};

struct ProcessFiles {
  /// A forked child starts files of its own.
  pid_t Owner = 0;
  std::string Map;
  /// Empty if it could not be started.
  std::string Dump;
  uint64_t Functions = 0;
};
} // namespace

/// An earlier process may have had the same number. A newer file is another
/// writer's in this process, such as Python's own under "-X perf".
static void removeIfStale(const std::string &Path) {
  struct stat Status{};
  if (lstat(Path.c_str(), &Status) == 0 && Status.st_mtime < LoadedAt)
    unlink(Path.c_str());
}

static void start(ProcessFiles &Files) {
  std::string Id = std::to_string(getpid());
  Files = {.Owner = getpid(), .Map = "/tmp/perf-" + Id + ".map"};
  removeIfStale(Files.Map);
  const char *Folder = getenv("JITDUMPDIR");
  std::string Path =
      std::filesystem::absolute(Folder && *Folder ? Folder : "/tmp") /
      ("jit-" + Id + ".dump");
  removeIfStale(Path);
  AppendedFile Dump(Path, O_CREAT | O_EXCL);
  Dump.append(formatDumpHeader());
  Dump.announce();
  Files.Dump = Path;
}

static std::vector<DumpedLine> listLines(const jitscope_code &Code,
                                         uintptr_t Start,
                                         const jitscope_extent &Function) {
  std::span Ranges(Code.ranges, Code.range_count);
  uint64_t End = Function.offset + Function.size;
  auto Each = std::ranges::upper_bound(Ranges, Function.offset, {},
                                       &jitscope_range::offset);
  std::vector<DumpedLine> Lines;
  for (Each -= Each != Ranges.begin();
       Each != Ranges.end() && Each->offset < End; ++Each) {
    check(Each->place > Code.place_count ? EINVAL : 0);
    if (const jitscope_place *Place =
            Each->place ? &Code.places[Each->place - 1] : nullptr;
        Place && Place->file)
      Lines.push_back(
          {Start + std::max<uint64_t>(Each->offset, Function.offset),
           Place->line, Place->file});
  }
  // perf ends its table at the last entry.
  if (!Lines.empty())
    Lines.push_back({Start + End, Lines.back().Line, Lines.back().File});
  return Lines;
}

void addToPerfFiles(const jitscope_code &Code, uintptr_t Start,
                    const jitscope_extent &Function) {
  // Never destroyed, as a JIT may compile during static destruction.
  static ProcessFiles &Files = *new ProcessFiles;
  std::exception_ptr NoDump;
  if (Files.Owner != getpid()) {
    try {
      start(Files);
    } catch (const std::system_error &) {
      NoDump = std::current_exception();
    }
  }

  // The map has one line for each function.
  std::string Name = Function.name;
  std::ranges::replace_if(Name, [](unsigned char C) { return C < ' '; }, ' ');
  uintptr_t Address = Start + Function.offset;
  char Numbers[40];
  snprintf(Numbers, sizeof(Numbers), "%zx %zx ", Address,
           size_t(Function.size));
  AppendedFile(Files.Map, O_CREAT).append(Numbers + Name + '\n');
  if (NoDump)
    std::rethrow_exception(NoDump);
  if (!Files.Dump.empty())
    AppendedFile(Files.Dump, 0)
        .append(formatDumpedFunction(
            Name, {std::bit_cast<const char *>(Address), Function.size},
            listLines(Code, Start, Function), Files.Functions++));
}

} // namespace jitscope::runtime
