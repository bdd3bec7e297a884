//===- Loader.h - Reading the user's IR -------------------------*- C++ -*-===//

#ifndef JITSCOPE_RUN_IR_LOADER_H
#define JITSCOPE_RUN_IR_LOADER_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

namespace jitscope {

/// Reads text or bitcode, and checks that it is valid and is meant for \p Host.
llvm::Expected<std::unique_ptr<llvm::Module>>
loadModule(llvm::StringRef Path, const llvm::Triple &Host,
           llvm::LLVMContext &Context);

} // namespace jitscope

#endif
