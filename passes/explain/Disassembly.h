//===- Disassembly.h - A function's instructions, as text -------*- C++ -*-===//

#ifndef JITSCOPE_EXPLAIN_DISASSEMBLY_H
#define JITSCOPE_EXPLAIN_DISASSEMBLY_H

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/TargetParser/Triple.h"

namespace jitscope {

struct MachineInstruction {
  /// From the start of the function.
  uint64_t Offset;
  std::string Text;
};

/// Empty if \p Object does not define \p Symbol, or is for another processor.
std::vector<MachineInstruction>
disassemble(const llvm::object::ELFObjectFileBase &Object,
            llvm::StringRef Symbol);

} // namespace jitscope

#endif
