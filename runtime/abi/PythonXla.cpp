//===- PythonXla.cpp - Taking XLA's trace into recordings -----------------===//
//
// No pass can be loaded into XLA, so its own profiler does the recording. The
// entry points here are for our Python package alone.
//
//===----------------------------------------------------------------------===//

#include "runtime/abi/Host.h"
#include "runtime/importers/xla/Importer.h"
#include "runtime/process/Guarded.h"
#include "runtime/process/Process.h"
#include "runtime/recording/Handle.h"

using namespace jitscope::runtime;
using namespace jitscope::runtime::xla;

int __jitscope_import_xla(jitscope_recording *const *Recordings,
                          uint64_t RecordingCount, const char *Serialised,
                          uint64_t Size, uint64_t Found[3]) noexcept {
  return guarded([&] {
    static auto &Earlier = *new History;
    Trace Events = readTrace({Serialised, Size});
    std::vector<Run> Runs = findRuns(Events);

    std::vector<std::shared_ptr<Recording>> Open;
    for (jitscope_recording *Each : std::span(Recordings, RecordingCount))
      if (std::shared_ptr<Recording> Running = findRecording(Each))
        Open.push_back(std::move(Running));

    std::scoped_lock Lock(Process::get().Mutex);
    auto Added = std::make_shared<Import>(importRuns(Events, Runs, Earlier));
    for (const std::shared_ptr<Recording> &Each : Open)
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

uint64_t __jitscope_read_program_id(const char *Module,
                                    uint64_t Size) noexcept {
  uint64_t Id = UINT64_MAX;
  guarded([&] {
    Id = readProgramId({Module, Size});
    return 0;
  });
  return Id;
}

int __jitscope_lose_xla_calls(jitscope_recording *Active,
                              const char *Reason) noexcept {
  return withRecording(Active,
                       [&](Recording &R) { R.markImportsIncomplete(Reason); });
}

int __jitscope_expect_imports(jitscope_recording *Active) noexcept {
  return withRecording(Active, [](Recording &R) { R.expectImports(); });
}
