//===- Roles.h - Roles that only the runtime gives out ----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_ROLES_H
#define JITSCOPE_RUNTIME_ROLES_H

#include "jitscope/probes.h"

namespace jitscope::runtime {

/// These go on from jitscope_role. docs/file-format.md explains them.
enum PrivateRole : uint32_t {
  PhaseRole = 64,
  CollectorRole,
  PythonRole,
  ProgramRole,
  ScopeRole,
  KernelRole,
  LaunchRole,
  PassRole
};

} // namespace jitscope::runtime

#endif
