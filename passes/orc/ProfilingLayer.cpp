//===- ProfilingLayer.cpp - Profiling a JIT that stacks its own layers ----===//

#include "Profiling.h"
#include "jitscope/Orc.h"

using namespace llvm;
using namespace llvm::orc;

namespace jitscope {

using IRCompiler = IRCompileLayer::IRCompiler;

namespace {
class WrappedCompiler : public IRCompiler {
public:
  explicit WrappedCompiler(std::unique_ptr<IRCompiler> Host)
      : IRCompiler(Host->getManglingOptions()), Host(std::move(Host)) {}

  Emission::Object operator()(Module &M) override {
    Emission *Current = Emission::getAwaitingCode();
    return Current ? Current->generateCode(*Host, M) : (*Host)(M);
  }

private:
  std::unique_ptr<IRCompiler> Host;
};
} // namespace

std::unique_ptr<IRCompiler>
ProfilingLayer::wrapCompiler(std::unique_ptr<IRCompiler> Compiler) {
  return std::make_unique<WrappedCompiler>(std::move(Compiler));
}

ProfilingLayer::ProfilingLayer(ExecutionSession &Session, IRLayer &BaseLayer,
                               const DataLayout &Layout,
                               InstrumentOptions Options)
    : IRLayer(Session, BaseLayer.getManglingOptions()), BaseLayer(BaseLayer),
      Options(std::move(Options)) {
  // The analyzer believes that reportError destroys its argument twice.
  // NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete)
  if (Error Failure = startProfiling(Session, Layout, this->Options))
    Session.reportError(std::move(Failure));
  // NOLINTEND(clang-analyzer-cplusplus.NewDelete)
}

void ProfilingLayer::emit(std::unique_ptr<MaterializationResponsibility> R,
                          ThreadSafeModule Module) {
  Emission Current(Module, R->getTargetJITDylib(), "instrument");
  Module.withModuleDo([&](llvm::Module &M) { Current.instrument(M, Options); });
  BaseLayer.emit(std::move(R), std::move(Module));

  // The report would otherwise blame the IR for having no line tables.
  if (Options.SampleLines && !Current.hasReachedCompiler())
    std::call_once(ReportedMissingLines, [&] {
      getExecutionSession().reportError(
          createStringError("jitscope cannot sample lines unless the compiler "
                            "comes from ProfilingLayer::wrapCompiler"));
    });
}

} // namespace jitscope
