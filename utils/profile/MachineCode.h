//===- MachineCode.h - What --explain keeps of a function -------*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_MACHINECODE_H
#define JITSCOPE_PROFILE_MACHINECODE_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace jitscope {

struct Obstacle {
  /// From schema/Obstacles.h, or from a later release.
  std::string Kind;
  std::string File;
  uint64_t Line = 0;
  /// The function that has this line.
  std::string Within;
  /// The array, the callee or the remark that it is about.
  std::string Name;
  std::string Text;
};

/// One of the loops that the optimiser has made of a loop in the source.
struct CompiledLoop {
  /// An earlier loop of the same code.
  std::optional<size_t> Parent;
  /// Of the function that it was written in.
  std::string Name;
  std::string Signature;
  std::string File;
  uint64_t Line = 0;
  bool IsVector = false;
  bool HasGathers = false;
  bool IsShort = false;
  std::vector<Obstacle> Obstacles;
};

struct Instruction {
  uint64_t Offset = 0;
  std::string Text;
  std::string File;
  uint64_t Line = 0;
  /// Index in MachineCode::Loops.
  std::optional<size_t> Loop;
};

struct MachineCode {
  std::string Symbol;
  std::vector<CompiledLoop> Loops;
  /// In order of offset.
  std::vector<Instruction> Instructions;
};

} // namespace jitscope

#endif
