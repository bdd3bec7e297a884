//===- Importer.h - From XLA's trace to nodes and spans ---------*- C++ -*-===//

#ifndef JITSCOPE_XLA_IMPORTER_H
#define JITSCOPE_XLA_IMPORTER_H

#include "runtime/importers/xla/Executables.h"
#include "runtime/importers/xla/Places.h"

#include "runtime/snapshot/Import.h"

namespace jitscope::runtime::xla {

/// What one trace leaves to the next.
struct History {
  Executables Compiled;
  Places Positions;
  /// By function: the line that called it last.
  std::map<uint32_t, uint64_t> Callers;
};

/// The caller holds the process's mutex.
Import importRuns(const Trace &Events, const std::vector<Run> &Runs,
                  History &Earlier);

} // namespace jitscope::runtime::xla

#endif
