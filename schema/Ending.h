//===- Ending.h - What has cut a run short ----------------------*- C++ -*-===//

#ifndef JITSCOPE_SCHEMA_ENDING_H
#define JITSCOPE_SCHEMA_ENDING_H

#include <cstdint>
#include <string_view>

namespace jitscope {

enum class Ending : uint8_t {
  /// Nothing has: the profile is whole.
  Normal,
  /// The program was still running when the profile was saved.
  Checkpoint,
  /// These are Python's KeyboardInterrupt, os._exit and os.exec.
  Interrupt,
  Exit,
  Exec,
  /// Native code called exit(), so Python never got to end the run.
  NativeExit,
  Signal
};

/// What a profile has for each, in the same order. For a signal, it has the
/// signal's own name.
inline constexpr std::string_view EndingNames[] = {
    "", "checkpoint", "KeyboardInterrupt", "os._exit", "os.exec", "exit"};

inline Ending parseEnding(std::string_view Name) {
  for (const std::string_view &Known : EndingNames)
    if (Known == Name)
      return Ending(&Known - EndingNames);
  return Ending::Signal;
}

} // namespace jitscope

#endif
