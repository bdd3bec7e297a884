//===- FunctionTable.h - The runtime's copies of descriptors ----*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_FUNCTIONTABLE_H
#define JITSCOPE_RUNTIME_FUNCTIONTABLE_H

#include "jitscope/probes.h"

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace jitscope::runtime {

inline std::string copyOrEmpty(const char *Text) { return Text ? Text : ""; }

struct Function {
  static Function copy(const jitscope_function &Descriptor);

  std::string Name;
  std::string Signature;
  std::string Symbol;
  std::string File;
  std::string Skipped;
  /// Of a kernel's operands and result.
  std::string Shapes;
  uint32_t Line = 0;
  uint32_t Role = JITSCOPE_ROLE_BODY;
  bool CalledDirectly = false;
};

/// Keeps no pointer into a descriptor: a JIT may free its code at any time.
class FunctionTable {
public:
  static constexpr size_t MaxFunctions = 1 << 20;
  /// A longer text is cut, and ends in a hash of the whole.
  static constexpr size_t MaxTextBytes = 1 << 14;

  bool hasRoomFor(const jitscope_function &Descriptor) const {
    return Functions.size() < MaxFunctions ||
           Indices.contains(getKey(Function::copy(Descriptor)));
  }

  /// Returns the function's index. If several pieces of code have the same
  /// description, one skipped piece makes the function skipped, since its
  /// counts are then incomplete.
  uint32_t intern(const Function &Described, bool CalledDirectly = false);
  uint32_t intern(const jitscope_function &Descriptor,
                  bool CalledDirectly = false) {
    return intern(Function::copy(Descriptor), CalledDirectly);
  }

  bool isSkipped(const Function &Described) const;

  void forgetSkips();

  const std::vector<Function> &getAll() const { return Functions; }

private:
  using Key = std::tuple<std::string, std::string, std::string, std::string,
                         uint32_t, uint32_t>;

  static Key getKey(const Function &F) {
    return {F.Name, F.Signature, F.Shapes, F.File, F.Line, F.Role};
  }

  std::vector<Function> Functions;
  std::map<Key, uint32_t> Indices;
};

} // namespace jitscope::runtime

#endif
