//===- Work.h - What the time of a function is made of ----------*- C++ -*-===//

#ifndef JITSCOPE_SCHEMA_WORK_H
#define JITSCOPE_SCHEMA_WORK_H

#include <array>
#include <cstdint>
#include <string_view>

namespace jitscope {

/// docs/explain.md says what each one covers.
enum class Work : uint8_t {
  Own,
  Maths,
  Blas,
  Allocation,
  Refcounts,
  Containers,
  ObjectMode,
  Other
};

/// Profiles and reports use these, so they must never change.
inline constexpr std::array<const char *, 8> WorkNames = {
    "own",       "maths",      "blas",        "allocation",
    "refcounts", "containers", "object_mode", "other"};

/// A kind from a later release reads as Other.
constexpr Work parseWork(std::string_view Name) {
  for (size_t I = 0; I < WorkNames.size(); ++I)
    if (Name == WorkNames[I])
      return Work(I);
  return Work::Other;
}

} // namespace jitscope

#endif
