//===- Objects.h - Reading strings and bytes --------------------*- C++ -*-===//

#ifndef JITSCOPE_PYTHON_OBJECTS_H
#define JITSCOPE_PYTHON_OBJECTS_H

#include "runtime/python/Layout.h"

#include <optional>
#include <string>

namespace jitscope::runtime::python {

/// These give nothing if there is no such object at \p Address, or a huge one.
/// A string comes back as UTF-8.
std::optional<std::string> readString(const Interpreter &Python,
                                      uintptr_t Address);
std::optional<std::string> readBytes(const Interpreter &Python,
                                     uintptr_t Address);

} // namespace jitscope::runtime::python

#endif
