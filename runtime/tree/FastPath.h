//===- FastPath.h - The lowered probes, in C++ ------------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_FASTPATH_H
#define JITSCOPE_RUNTIME_FASTPATH_H

#include "jitscope/probes.h"
#include "runtime/support/SingleWriter.h"

namespace jitscope::runtime {

/// Returns the caller's node, or null if the call needs the slow path.
inline jitscope_node *tryEnterCounted(jitscope_node *&Slot, uint64_t Id,
                                      uint64_t Displacement = 0) {
  jitscope_node *Caller = observe(Slot);
  uint64_t Entry = (Id + Displacement) & observe(Caller->mask);
  jitscope_node *Callee = Caller->children[Entry];
  if (Callee->counted_id != Id)
    return nullptr;
  increase(Callee->calls);
  publish(Slot, Callee->target);
  return Caller;
}

} // namespace jitscope::runtime

#endif
