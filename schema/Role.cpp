//===- Role.cpp - What a piece of code is to its function -----------------===//

#include "schema/Role.h"
#include "jitscope/probes.h"

#include <algorithm>

namespace jitscope {

static_assert(uint32_t(Role::Launcher) == JITSCOPE_ROLE_LAUNCHER &&
              uint32_t(Role::GilWait) == JITSCOPE_ROLE_GIL_WAIT);

using enum RoleInfo::Trait;

static constexpr RoleInfo Roles[] = {
#define ROLE(Name, Number, Key, FoldsInto, Category, Traits)                   \
  {Role::Name, Role::FoldsInto, Traits, Key, Category},
#include "schema/Roles.def"
};

/// The last role stands for all that are not listed.
static constexpr const RoleInfo *UnknownRole = std::end(Roles) - 1;
static_assert(UnknownRole->Kind == Role::Unknown);

const RoleInfo &describeRole(uint32_t Number) {
  return *std::find_if(Roles, UnknownRole, [&](const RoleInfo &Each) {
    return uint32_t(Each.Kind) == Number;
  });
}

const RoleInfo &describeRole(std::string_view Name) {
  return *std::ranges::find(Roles, UnknownRole, Name, &RoleInfo::Name);
}

} // namespace jitscope
