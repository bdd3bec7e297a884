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

// TypeBasedAAResult has gained a parameter.
#if LLVM_VERSION_MAJOR > 19
#define JITSCOPE_AFTER_LLVM_19(...) __VA_ARGS__
#else
#define JITSCOPE_AFTER_LLVM_19(...)
#endif

// LoopAccessInfoManager and LoopVectorizationLegality have changed parameters.
#if LLVM_VERSION_MAJOR > 21
#define JITSCOPE_AFTER_LLVM_21(...) __VA_ARGS__
#define JITSCOPE_LAST_LEGALITY_ARGUMENTS(Aliases) /*AllowRuntimeSCEVChecks=*/  \
  true, Aliases
#else
#define JITSCOPE_AFTER_LLVM_21(...)
#define JITSCOPE_LAST_LEGALITY_ARGUMENTS(Aliases) /*BFI=*/                     \
  nullptr, /*PSI=*/nullptr
#endif

namespace jitscope {

/// The module's target, a string before LLVM 21, or else the host.
inline llvm::Triple getTarget(const llvm::Module &M) {
  std::string Name = llvm::Triple(M.getTargetTriple()).str();
  return llvm::Triple(Name.empty() ? llvm::sys::getProcessTriple() : Name);
}

/// LLVM 19 lacks the short form of this.
inline void moveBefore(llvm::Instruction &Moved, llvm::Instruction &Next) {
  Moved.moveBefore(*Next.getParent(), Next.getIterator());
}

} // namespace jitscope

#endif
