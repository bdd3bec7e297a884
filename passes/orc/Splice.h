//===- Splice.h - Getting between the layers of an LLJIT --------*- C++ -*-===//
//
// An LLJIT has one slot for an IR transform, which the host may be using and
// which cannot be read back. Nor does it say when a module's turn is over. This
// file is all that depends on how an LLJIT is put together.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_ORC_SPLICE_H
#define JITSCOPE_ORC_SPLICE_H

#include "llvm/ExecutionEngine/Orc/LLJIT.h"

namespace jitscope {

/// Called on whichever thread compiles, so possibly on several at once.
class CompileHooks {
public:
  using Object = llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>;

  virtual ~CompileHooks() = default;

  /// Surrounds the host's transform, code generation, and as much of linking as
  /// this thread does. \p Continue consumes \p Module.
  virtual void aroundEmit(llvm::orc::ThreadSafeModule &Module,
                          llvm::orc::JITDylib &Target,
                          llvm::function_ref<void()> Continue) = 0;

  /// Surrounds code generation.
  virtual Object aroundCompile(llvm::Module &Module,
                               llvm::function_ref<Object()> Continue) = 0;
};

/// \p Jit then owns \p Hooks.
void splice(llvm::orc::LLJIT &Jit, std::unique_ptr<CompileHooks> Hooks);

} // namespace jitscope

#endif
