//===- Compat.h - Differences between LLVM versions -------------*- C++ -*-===//
//
// The only file that may test the version. The same sources build on 19 to 22.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_SUPPORT_COMPAT_H
#define JITSCOPE_SUPPORT_COMPAT_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#if __has_include("llvm/Plugins/PassPlugin.h")
#define JITSCOPE_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define JITSCOPE_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

#if __has_include("llvm/ExecutionEngine/Orc/AbsoluteSymbols.h")
#define JITSCOPE_ABSOLUTE_SYMBOLS_HEADER                                       \
  "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#else
#define JITSCOPE_ABSOLUTE_SYMBOLS_HEADER "llvm/ExecutionEngine/Orc/Core.h"
#endif

// LoopAccessInfoManager and LoopVectorizationLegality have changed parameters.
#if LLVM_VERSION_MAJOR > 20
#define JITSCOPE_AFTER_LLVM_20(...) __VA_ARGS__
#define JITSCOPE_LAST_LEGALITY_ARGUMENTS(Aliases) /*AllowRuntimeSCEVChecks=*/  \
  true, Aliases
#else
#define JITSCOPE_AFTER_LLVM_20(...)
#define JITSCOPE_LAST_LEGALITY_ARGUMENTS(Aliases) /*BFI=*/                     \
  nullptr, /*PSI=*/nullptr
#endif

namespace jitscope {

/// The module's target, which LLVM 20 keeps as a string, or else the host.
inline llvm::Triple getTarget(const llvm::Module &M) {
  std::string Name = llvm::Triple(M.getTargetTriple()).str();
  return llvm::Triple(Name.empty() ? llvm::sys::getProcessTriple() : Name);
}

} // namespace jitscope

#endif
