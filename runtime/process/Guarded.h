//===- Guarded.h - No exception crosses the C ABI ---------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_GUARDED_H
#define JITSCOPE_RUNTIME_GUARDED_H

#include "runtime/process/RuntimeScope.h"

#include <system_error>

namespace jitscope::runtime {

/// Runs \p Action inside the runtime, and turns exceptions into errno values.
template <typename ActionT> int guarded(ActionT Action) {
  RuntimeScope Scope;
  try {
    return Action();
  } catch (const std::system_error &Error) {
    return Error.code().value();
  } catch (const std::exception &) {
    return ENOMEM;
  }
}

} // namespace jitscope::runtime

#endif
