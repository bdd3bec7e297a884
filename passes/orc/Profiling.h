//===- Profiling.h - What every profiled ORC JIT does -----------*- C++ -*-===//
//
// attach and ProfilingLayer differ only in how they get at a JIT's modules.
// What they then do with a module is here.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_ORC_PROFILING_H
#define JITSCOPE_ORC_PROFILING_H

#include "jitscope/Passes.h"

#include "llvm/ExecutionEngine/Orc/IRCompileLayer.h"

namespace jitscope {

class ModuleLines;

/// Gives \p Session a JITDylib with the runtime's symbols, unless it has that
/// already, and sees to it that the runtime is recording.
llvm::Error startProfiling(llvm::orc::ExecutionSession &Session,
                           const llvm::DataLayout &Layout,
                           const InstrumentOptions &Options);

/// Whether startProfiling has been called on \p Session.
bool isProfiled(llvm::orc::ExecutionSession &Session);

/// One module's way down through a JIT's layers, which is recorded as a
/// compilation for as long as this object lives. Keep it on the stack, around
/// the call that emits the module.
class Emission {
public:
  using Object = llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>;

  /// Also lets the code in \p Target link against the runtime.
  Emission(llvm::orc::ThreadSafeModule &Module, llvm::orc::JITDylib &Target,
           const char *FirstPhase);
  ~Emission();
  Emission(const Emission &) = delete;
  Emission &operator=(const Emission &) = delete;

  /// ORC gives a compiler nothing but the module, so this is how a compiler
  /// finds the emission that called it. Returns null if the host has added the
  /// module below our layer.
  static Emission *getAwaitingCode();

  /// Adds the probes, and tells the runtime which functions got none. The time
  /// after this counts as code generation.
  void instrument(llvm::Module &M, const InstrumentOptions &Options);

  /// Runs \p Compiler, and reads the line tables of its result. The time after
  /// this counts as linking.
  Object generateCode(llvm::orc::IRCompileLayer::IRCompiler &Compiler,
                      llvm::Module &M);

  /// Whether generateCode has been called.
  bool hasReachedCompiler() const { return HasReachedCompiler; }

  void setFailed() { HasFailed = true; }

private:
  void setPhase(const char *Name) const;

  llvm::orc::JITDylib &Target;
  Emission *Outer;
  std::shared_ptr<ModuleLines> Lines;
  bool IsLazy = false;
  bool IsRecorded = false;
  bool HasReachedCompiler = false;
  bool HasFailed = false;
};

} // namespace jitscope

#endif
