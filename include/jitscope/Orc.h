//===- Orc.h - Profiling an ORC JIT -----------------------------*- C++ -*-===//

#ifndef JITSCOPE_ORC_H
#define JITSCOPE_ORC_H

#include "jitscope/Passes.h"

#include "llvm/ExecutionEngine/Orc/IRCompileLayer.h"

#include <memory>
#include <mutex>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace jitscope {

/// Probes all IR that \p Jit compiles from now on, and records the
/// compilations. Takes an LLJIT or an LLLazyJIT whose code runs in this
/// process, while it is not compiling. Options come from $JITSCOPE_OPTIONS.
///
/// The probes go in after the host's IR transform, whenever that is set. If it
/// is set before this call, its time is recorded too.
///
/// Unless the host has called jitscope_start, a profile is saved at exit, to
/// $JITSCOPE_OUTPUT or profile.jitscope.
llvm::Error attach(llvm::orc::LLJIT &Jit);

/// The same, with these options instead.
llvm::Error attach(llvm::orc::LLJIT &Jit, InstrumentOptions Options);

/// Does what attach does, for a JIT that stacks its own layers. Put it below
/// the layer that optimises and above the one that compiles:
///
/// \code
///   IRCompileLayer Compile(Session, Link,
///                          ProfilingLayer::wrapCompiler(std::move(Compiler)));
///   ProfilingLayer Profile(Session, Compile, Layout, Options);
///   IRTransformLayer Optimise(Session, Profile, optimise);
/// \endcode
///
/// The JIT's code must run in this process. A session may have several of these
/// layers, such as one for each tier, if no module passes through two. A
/// profile is saved at exit, as for attach.
class ProfilingLayer final : public llvm::orc::IRLayer {
public:
  /// \p Layout says how the JIT mangles the names of symbols.
  ProfilingLayer(llvm::orc::ExecutionSession &Session,
                 llvm::orc::IRLayer &BaseLayer, const llvm::DataLayout &Layout,
                 InstrumentOptions Options);

  /// Returns a compiler that runs \p Compiler and shows the layer its result,
  /// which an IRLayer does not otherwise see. Without it, the layer cannot read
  /// line tables, tell linking from code generation, or record that code
  /// generation failed.
  static std::unique_ptr<llvm::orc::IRCompileLayer::IRCompiler>
  wrapCompiler(std::unique_ptr<llvm::orc::IRCompileLayer::IRCompiler> Compiler);

  void emit(std::unique_ptr<llvm::orc::MaterializationResponsibility> R,
            llvm::orc::ThreadSafeModule Module) override;

private:
  llvm::orc::IRLayer &BaseLayer;
  InstrumentOptions Options;
  std::once_flag ReportedMissingLines;
};

} // namespace jitscope

#endif
