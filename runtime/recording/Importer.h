//===- Importer.h - Reading another tool's trace ----------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_IMPORTER_H
#define JITSCOPE_RUNTIME_IMPORTER_H

#include "runtime/snapshot/Import.h"

namespace jitscope::runtime {

/// One object reads all of a process's traces from one tool, so it may remember
/// what the earlier ones said. abi/Importers.cpp lists the importers.
class Importer {
public:
  virtual ~Importer() = default;

  /// Called on one thread at a time, and without the process's mutex: a trace
  /// takes long to read, and other threads' probes must not wait for that.
  /// Throws std::system_error if the trace is damaged.
  virtual Import read(std::string_view Trace) = 0;
};

} // namespace jitscope::runtime

#endif
