//===- Recording.h - What has happened since some moment --------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_RECORDING_H
#define JITSCOPE_RUNTIME_RECORDING_H

#include "runtime/format/Children.h"
#include "runtime/lines/CodeMap.h"
#include "runtime/lines/SourceTable.h"
#include "runtime/snapshot/Calibration.h"
#include "runtime/snapshot/Import.h"
#include "runtime/snapshot/ThreadSnapshot.h"

namespace jitscope::runtime {

/// Everything that goes into a profile file.
struct ProcessSnapshot {
  pid_t SystemId = 0;
  uint64_t StartNs = 0;
  uint64_t StartUnixNs = 0;
  uint64_t WallNs = 0;
  uint64_t LostCalls = 0;
  uint64_t AddingNodesNs = 0;
  ProbeCosts Costs;
  std::map<std::string, std::string> Properties;
  std::vector<std::string> Warnings;
  std::vector<Function> Functions;
  BlockTable Blocks;
  int LineModes = 0;
  uint64_t LineSamplingFailures = 0;
  std::vector<Place> Places;
  SourceTable Sources;
  std::vector<ThreadSnapshot> Threads;
  /// Index of the thread that started the recording.
  size_t MainThread = 0;
  /// 0 without a timeline.
  uint64_t TimelineBytes = 0;
  /// What another tool's tracer cost: in all, and for one event.
  uint64_t TracingNs = 0;
  uint64_t TracedEventNs = 0;
  /// What has cut the run short, if anything.
  std::string Cause;
};

class Recording {
public:
  Recording();
  ~Recording();
  Recording(const Recording &) = delete;
  Recording &operator=(const Recording &) = delete;

  void setProperty(const std::string &Key, std::string Value);
  void warn(std::string Text);
  void keepTimeline(uint64_t Bytes);
  /// The caller holds the process's mutex.
  void addImport(std::shared_ptr<const Import> Added) {
    Imports.push_back(std::move(Added));
  }
  void markImportsIncomplete(std::string Reason);

  void expectImports() { ExpectsImports = true; }

  /// Children.h explains these.
  void addChildren(std::string Folder);
  void expectChild(std::string Path);
  void removeChildren() const;

  /// The cause that a profile has while its program is still running.
  static constexpr const char *Checkpoint = "checkpoint";
  /// Returns the profile file. \p Cause is empty, or what has cut the run
  /// short.
  std::string format(std::string_view Cause = "") const;

private:
  ProcessSnapshot takeSnapshot(std::string_view Cause) const;
  ChildProfiles getChildren() const;

  /// The figures at the start, and the properties and warnings so far.
  ProcessSnapshot Start;
  /// 0 without a timeline.
  uint64_t TimelineStartNs = 0;
  std::vector<std::shared_ptr<const Import>> Imports;
  std::string WhyImportsAreIncomplete;
  std::atomic<bool> ExpectsImports = false;
  ChildProfiles Children;
};

} // namespace jitscope::runtime

#endif
