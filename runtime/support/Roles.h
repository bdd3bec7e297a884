//===- Roles.h - Roles as a descriptor has them -----------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_ROLES_H
#define JITSCOPE_RUNTIME_ROLES_H

#include "schema/Role.h"

namespace jitscope::runtime {

/// The same numbers as jitscope::Role, in the type that the C ABI uses.
enum RoleNumber : uint32_t {
#define ROLE(Name, Number, ...) Name##Role = Number,
#include "schema/Roles.def"
};

} // namespace jitscope::runtime

#endif
