//===- Splice.cpp - Getting between the layers of an LLJIT ----------------===//
//
// Before:  transform layer (host's transform) -> compile layer (compiler)
// After:   transform layer (empty) -> EmitLayer -> moved transform layer
//            -> compile layer (Compiler around the host's compiler)
//
//===----------------------------------------------------------------------===//

#include "Splice.h"

using namespace llvm;
using namespace llvm::orc;

namespace jitscope {

using IRCompiler = IRCompileLayer::IRCompiler;

// IRCompileLayer has no way to replace its compiler. An explicit instantiation
// may name a private member, and fails to compile if LLVM ever changes it.
// NOLINTBEGIN(misc-use-internal-linkage): the friend defines that function.
namespace detail {
using CompilerMember = std::unique_ptr<IRCompiler> IRCompileLayer::*;
CompilerMember getCompilerMember();
template <CompilerMember Member> struct ExposeCompiler {
  friend CompilerMember getCompilerMember() { return Member; }
};
template struct ExposeCompiler<&IRCompileLayer::Compile>;
} // namespace detail
// NOLINTEND(misc-use-internal-linkage)

namespace {
class EmitLayer : public IRLayer {
public:
  EmitLayer(IRTransformLayer &Host, CompileHooks &Hooks)
      : IRLayer(Host.getExecutionSession(), Host.getManglingOptions()),
        HostLayer(std::move(Host)), Hooks(Hooks) {}

  void emit(std::unique_ptr<MaterializationResponsibility> Responsibility,
            ThreadSafeModule Module) override {
    Hooks.aroundEmit(Module, Responsibility->getTargetJITDylib(), [&] {
      HostLayer.emit(std::move(Responsibility), std::move(Module));
    });
  }

private:
  IRTransformLayer HostLayer;
  CompileHooks &Hooks;
};

/// Also owns the rest, since the JIT destroys it after its threads have ended.
class Compiler : public IRCompiler {
public:
  Compiler(std::unique_ptr<IRCompiler> Host,
           std::unique_ptr<CompileHooks> Hooks,
           std::unique_ptr<EmitLayer> Layer)
      : IRCompiler(Host->getManglingOptions()), Host(std::move(Host)),
        Hooks(std::move(Hooks)), Layer(std::move(Layer)) {}

  CompileHooks::Object operator()(Module &M) override {
    return Hooks->aroundCompile(M, [&] { return (*Host)(M); });
  }

private:
  std::unique_ptr<IRCompiler> Host;
  std::unique_ptr<CompileHooks> Hooks;
  std::unique_ptr<EmitLayer> Layer;
};
} // namespace

void splice(LLJIT &Jit, std::unique_ptr<CompileHooks> Hooks) {
  // Other layers refer to this one, so its successor must have its address.
  IRTransformLayer *Top = &Jit.getIRTransformLayer();
  bool Clones = Top->getCloneToNewContextOnEmit();
  auto Layer = std::make_unique<EmitLayer>(*Top, *Hooks);
  std::destroy_at(Top);
  std::construct_at(Top, Jit.getExecutionSession(), *Layer)
      ->setCloneToNewContextOnEmit(Clones);

  std::unique_ptr<IRCompiler> &Slot =
      Jit.getIRCompileLayer().*detail::getCompilerMember();
  Slot = std::make_unique<Compiler>(std::move(Slot), std::move(Hooks),
                                    std::move(Layer));
}

} // namespace jitscope
