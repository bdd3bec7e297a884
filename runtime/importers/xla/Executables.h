//===- Executables.h - Which function and signature a run is ----*- C++ -*-===//

#ifndef JITSCOPE_XLA_EXECUTABLES_H
#define JITSCOPE_XLA_EXECUTABLES_H

#include "runtime/importers/xla/Calls.h"
#include "runtime/importers/xla/Program.h"
#include "runtime/tree/CompileLog.h"

#include <deque>
#include <memory>
#include <set>

namespace jitscope::runtime::xla {

struct Executable {
  /// Index in the FunctionTable.
  uint32_t Function = 0;
  std::shared_ptr<const Program> Code;
  uint32_t LatestRun = 0;
  /// We saw it being compiled, and know which of the compilations that was.
  bool IsClaimed = false;
};

/// Lasts from one trace to the next.
class Executables {
public:
  /// Notes what was compiled in \p Events. Call it before identify().
  void addCompilations(const Trace &Events);

  const Executable &identify(const Run &R, const Trace &Events);

  /// Call it once the trace's runs have all been identified.
  void finishTrace();

private:
  struct Compiled {
    uint32_t Function;
    uint64_t EndNs;
    /// It came from the persistent cache.
    bool IsLoaded;
    /// Known for a pmap, and for one that was compiled ahead of time, unless it
    /// was loaded.
    std::optional<uint64_t> Program;
    /// Other functions, whose rows may have got its runs.
    std::set<uint32_t> Twins;
    /// The call that compiled it has shown which one.
    bool KnowsItsTwin = false;
  };

  /// Returns the function that \p R was compiled as, if only one fits.
  std::optional<uint32_t> claim(const Run &R, const std::string &Name,
                                const Program &Code);
  void noteTwins(const Run &R, const std::string &Name, uint32_t Function);
  uint32_t addUnclaimed(const Run &R, const std::string &Name,
                        const Program &Code);

  /// By the module's name, as keepAlphanumerics() leaves it, and the program.
  std::map<std::pair<std::string, uint64_t>, std::deque<Executable>> Known;
  /// By the same name: those that have yet to run.
  std::map<std::string, std::vector<Compiled>> Unclaimed;
  /// By the same name: the functions that we know by another, as for a pmap.
  std::map<std::string, std::set<uint32_t>> Renamed;
  /// The names under which kernels of an unknown compilation have run.
  std::set<std::string> Unexplained;
};

} // namespace jitscope::runtime::xla

#endif
