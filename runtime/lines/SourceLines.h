//===- SourceLines.h - What the process knows of source lines ---*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_SOURCELINES_H
#define JITSCOPE_RUNTIME_SOURCELINES_H

#include "runtime/lines/CodeMap.h"
#include "runtime/lines/SourceTable.h"
#include "runtime/process/Sampler.h"

#include <span>

namespace jitscope::runtime {

/// Keeps a CPU timer going on each thread that has brief calls, and while lines
/// are being sampled on each that has run probed code. It finds the nodes and
/// the lines of their samples. Callers hold the process's mutex.
// NOLINTNEXTLINE(misc-multiple-inheritance): the bases are only callbacks.
class SourceLines final : ThreadObserver, SamplerJob, CodeSampler {
public:
  static SourceLines &get();

  /// A sum of jitscope_line_mode.
  int getModes() const { return Modes; }
  void setModes(int NewModes);

  /// Tells each listener.
  void addCode(const std::shared_ptr<const LoadedCode> &Loaded);

  void addSource(const SourceKey &Key, std::string_view Text,
                 std::span<const uint32_t> CountableLines);

  const std::vector<Place> &getSampledPlaces() const {
    return Code.getSampled();
  }
  CodeMap &getCode() { return Code; }
  const SourceTable &getSources() const { return Sources; }
  /// How often a thread could not be sampled.
  uint64_t getFailures() const { return Failures; }

private:
  SourceLines() { Shared.addObserver(*this); }

  bool samplesLines() const { return Modes & JITSCOPE_SAMPLE_LINES; }
  bool canSee(const jitscope_function &Described, const void *Address) override;
  bool watch(Thread &Self) override;
  bool isWanted() const override { return samplesLines() || HasBriefCalls; }
  void sample() override;
  void stop() override;
  void threadEnding(Thread &Ending) override;
  void forked() override;

  void collect(Thread &Sampled);
  /// Stops that thread's timer, and takes the samples that are left.
  void stopTimer(Thread &Sampled);

  Process &Shared = Process::get();
  CodeMap Code{Shared.Functions};
  std::vector<CodeListener *> CodeListeners = {&Code};
  SourceTable Sources;
  int Modes = 0;
  bool HasBriefCalls = false;
  uint64_t Failures = 0;
};

} // namespace jitscope::runtime

#endif
