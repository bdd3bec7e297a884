//===- Option.h - What can be asked of a profile ----------------*- C++ -*-===//
//
// Options travel as one string, such as "min-size=0;exclude=a*;lines".
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_SCHEMA_OPTION_H
#define JITSCOPE_SCHEMA_OPTION_H

#include <cstdint>

namespace jitscope {

/// The Python package reads this too, so its fields are plain.
struct Option {
  enum Value : uint8_t {
    Flag,
    /// A whole number.
    Count,
    /// A number of MiB, above 0.
    Size,
    /// Any number of patterns for functions' names.
    Globs,
    /// A flag that turns off what is otherwise on. Its name starts with "no-",
    /// and Python's keyword does not: --no-python is python=False.
    OffFlag
  };

  enum Purpose : uint8_t {
    /// The instrumentation pass takes it.
    Pass,
    /// It changes what is recorded, but not the generated code.
    Recording,
    /// The same, and only for Python programs.
    PythonRecording,
    /// It changes the code that a Python JIT generates, outside the pass. Code
    /// that was cached without it cannot be used.
    PythonCode,
    /// It changes how "jitscope run" treats a Python program, so
    /// jitscope.profile() and the magic do not take it.
    PythonRun
  };

  bool isFlag() const { return Takes == Flag || Takes == OffFlag; }

  const char *Name;
  Value Takes;
  Purpose IsFor;
  const char *Help;
};

inline constexpr Option AllOptions[] = {
#define OPTION(Name, Takes, IsFor, Help)                                       \
  {Name, Option::Takes, Option::IsFor, Help},
#include "schema/Options.def"
};

} // namespace jitscope

#endif
