//===- Attach.cpp - Getting between the layers of an LLJIT ----------------===//
//
// An LLJIT has no room for a ProfilingLayer below its transform layer. So
// attach makes two changes: a layer above the host's transform records the
// compilation, and a wrapper around the host's compiler adds the probes.
//
// Before:  transform layer (host's transform) -> compile layer (compiler)
// After:   transform layer (empty) -> RecordingLayer -> moved transform layer
//            -> compile layer (ProbingCompiler around the host's compiler)
//
// A transform that the host sets later goes into the empty layer, so the probes
// still come last.
//
//===----------------------------------------------------------------------===//

#include "CompilerSlot.h"
#include "Profiling.h"
#include "jitscope/Orc.h"

#include "llvm/ExecutionEngine/Orc/LLJIT.h"

using namespace llvm;
using namespace llvm::orc;

namespace jitscope {

namespace {
class RecordingLayer : public IRLayer {
public:
  explicit RecordingLayer(IRTransformLayer &&Host)
      : IRLayer(Host.getExecutionSession(), Host.getManglingOptions()),
        HostLayer(std::move(Host)) {}

  void emit(std::unique_ptr<MaterializationResponsibility> R,
            ThreadSafeModule Module) override {
    Emission Current(Module, R->getTargetJITDylib(), "optimise");
    HostLayer.emit(std::move(R), std::move(Module));
    // Only a transform that fails keeps the module from the compiler.
    if (!Current.hasReachedCompiler())
      Current.setFailed();
  }

private:
  IRTransformLayer HostLayer;
};

class ProbingCompiler : public IRCompileLayer::IRCompiler {
public:
  ProbingCompiler(std::unique_ptr<IRCompiler> Host, InstrumentOptions Options,
                  std::unique_ptr<RecordingLayer> Layer)
      : IRCompiler(Host->getManglingOptions()), Host(std::move(Host)),
        Options(std::move(Options)), Layer(std::move(Layer)) {}

  Emission::Object operator()(Module &M) override {
    Emission *Current = Emission::getAwaitingCode();
    // The host has bypassed the transform layer, so probes might not link.
    if (!Current)
      return (*Host)(M);
    Current->instrument(M, Options);
    return Current->generateCode(*Host, M);
  }

private:
  std::unique_ptr<IRCompiler> Host;
  InstrumentOptions Options;
  /// The layer needs an owner that outlives the JIT's compile threads, and the
  /// JIT destroys its compiler only after those have ended.
  std::unique_ptr<RecordingLayer> Layer;
};
} // namespace

/// Moves \p Top into a new RecordingLayer. Other layers refer to \p Top, so an
/// empty transform layer that leads to the new one is built at its address.
static std::unique_ptr<RecordingLayer>
insertRecordingLayer(IRTransformLayer *Top) {
  bool Clones = Top->getCloneToNewContextOnEmit();
  auto Layer = std::make_unique<RecordingLayer>(std::move(*Top));
  std::destroy_at(Top);
  std::construct_at(Top, Layer->getExecutionSession(), *Layer)
      ->setCloneToNewContextOnEmit(Clones);
  return Layer;
}

Error attach(LLJIT &Jit, InstrumentOptions Options) {
  ExecutionSession &Session = Jit.getExecutionSession();
  if (isProfiled(Session))
    return createStringError("jitscope is already attached to this JIT");
  if (Error Failure = startProfiling(Session, Jit.getDataLayout(), Options))
    return Failure;

  CompilerSlot &Slot = getCompilerSlot(Jit.getIRCompileLayer());
  Slot = std::make_unique<ProbingCompiler>(
      std::move(Slot), std::move(Options),
      insertRecordingLayer(&Jit.getIRTransformLayer()));
  return Error::success();
}

Error attach(LLJIT &Jit) {
  Expected<InstrumentOptions> Options = InstrumentOptions::fromEnvironment();
  return Options ? attach(Jit, std::move(*Options)) : Options.takeError();
}

} // namespace jitscope
