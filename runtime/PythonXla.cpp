//===- PythonXla.cpp - Taking XLA's trace into recordings -----------------===//
//
// No pass can be loaded into XLA, so its own profiler does the recording. The
// entry points here are for our Python package alone.
//
//===----------------------------------------------------------------------===//

#include "runtime/Guarded.h"
#include "runtime/Handle.h"
#include "runtime/Process.h"
#include "runtime/xla/Importer.h"

using namespace jitscope::runtime;
using namespace jitscope::runtime::xla;

extern "C" {

/// Fills \p Found with the numbers of events, calls and kernels.
JITSCOPE_API int __jitscope_import_xla(jitscope_recording *const *Recordings,
                                       uint64_t RecordingCount,
                                       const char *Serialised, uint64_t Size,
                                       uint64_t Found[3]) noexcept {
  return guarded([&] {
    static auto &Earlier = *new History;
    Trace Events = readTrace({Serialised, Size});
    std::vector<Run> Runs = findRuns(Events);

    std::scoped_lock Lock(Process::get().Mutex);
    auto Added = std::make_shared<Import>(importRuns(Events, Runs, Earlier));
    for (jitscope_recording *Each : std::span(Recordings, RecordingCount))
      Each->addImport(Added);
    Found[0] = Added->Events;
    Found[1] = Found[2] = 0;
    for (const Run &R : Runs) {
      Found[1] += R.Cause.has_value();
      Found[2] += R.Kernels.size();
    }
    return 0;
  });
}

JITSCOPE_API uint64_t __jitscope_read_program_id(const char *Module,
                                                 uint64_t Size) noexcept {
  uint64_t Id = UINT64_MAX;
  guarded([&] {
    Id = readProgramId({Module, Size});
    return 0;
  });
  return Id;
}

/// Says why some of XLA's calls were not traced, so that no count is exact.
JITSCOPE_API int __jitscope_lose_xla_calls(jitscope_recording *Active,
                                           const char *Reason) noexcept {
  return guarded([&] {
    Active->markImportsIncomplete(Reason);
    return 0;
  });
}
}
