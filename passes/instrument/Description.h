//===- Description.h - A function as its author knows it --------*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_DESCRIPTION_H
#define JITSCOPE_INSTRUMENT_DESCRIPTION_H

#include "jitscope/probes.h"

#include "llvm/IR/Function.h"

#include <string>

namespace llvm {
class DIScope;
class DISubprogram;
} // namespace llvm

namespace jitscope {

std::string getSourcePath(const llvm::DIScope &Scope);

struct Description {
  /// Takes what the front end's attributes say, and the rest from the demangled
  /// name, the debug information and the IR type.
  static Description of(const llvm::Function &F);

  /// For a function of which nothing but debug information is left.
  static Description ofInlined(const llvm::DISubprogram &Scope);

  /// Points into this description, and has no id.
  jitscope_function toDescriptor() const;

  /// Sets the attributes from which of() reads this description back.
  void attachTo(llvm::Function &F) const;

  /// The same in every process, so that instrumented code can be cached.
  uint64_t getId() const;

  std::string Name;
  std::string Signature;
  std::string File;
  uint32_t Line = 0;
  jitscope_role Role = JITSCOPE_ROLE_BODY;
};

} // namespace jitscope

#endif
