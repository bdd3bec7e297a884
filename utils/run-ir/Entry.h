//===- Entry.h - Calling a function with the command's words ----*- C++ -*-===//

#ifndef JITSCOPE_RUN_IR_ENTRY_H
#define JITSCOPE_RUN_IR_ENTRY_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

#include <ffi.h>

namespace jitscope {

/// By its symbol or, if that is unambiguous, its demangled name.
llvm::Expected<llvm::Function &> findEntry(llvm::Module &M,
                                           llvm::StringRef Name);

/// A call that has been checked against the function's type. It holds on to
/// nothing of the IR, which the JIT will consume.
class EntryCall {
public:
  /// \p Words are the module's path and the arguments, followed by a null. A
  /// main that takes argc and argv gets them all.
  static llvm::Expected<EntryCall> prepare(const llvm::Function &F,
                                           llvm::MutableArrayRef<char *> Words);

  struct Result {
    /// Absent for void.
    std::optional<std::string> Text;
    int ExitStatus = 0;
  };
  Result invoke(void *Address);

private:
  union Word {
    uint64_t Integer;
    float Float;
    double Double;
    void *Pointer;
  };

  void add(ffi_type &Type, Word Value);
  llvm::Error addParsed(const llvm::Argument &Parameter, char *Text);

  ffi_type *ResultType = nullptr;
  unsigned ResultBits = 0;
  std::vector<ffi_type *> Types;
  std::vector<Word> Values;
};

} // namespace jitscope

#endif
