//===- Mcjit.cpp - Profiling the JIT that came before ORC -----------------===//

#include "Mcjit.h"
#include "jit/WholeModule.h"
#include "jitscope/recorder.h"

#include "llvm/ExecutionEngine/ObjectCache.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace jitscope {

namespace {
/// MCJIT asks its cache for each module before compiling it, and has no other
/// hook. This cache answers with the code of a probed copy, since the host may
/// go on to use its own module.
class ProbingCache : public ObjectCache {
public:
  ProbingCache(TargetMachine &Machine, InstrumentOptions Options)
      : Compile(Machine), Options(std::move(Options)) {}

  std::unique_ptr<MemoryBuffer> getObject(const Module *Plain) override;
  void notifyObjectCompiled(const Module *, MemoryBufferRef) override {}

private:
  orc::SimpleCompiler Compile;
  InstrumentOptions Options;
};
} // namespace

static std::atomic<bool> HasEngine, HasSeenModule;

std::unique_ptr<MemoryBuffer> ProbingCache::getObject(const Module *Plain) {
  HasSeenModule = true;
  // After a failure here or below, MCJIT meets the same one and reports it.
  if (errorToBool(const_cast<Module *>(Plain)->materializeAll()))
    return nullptr;
  Description Described = describeModule(*Plain, Plain->getModuleIdentifier());
  jitscope_function Descriptor = Described.toDescriptor();
  bool IsRecorded =
      jitscope_compile_begin(&Descriptor, nullptr, "instrument") == 0;
  std::unique_ptr<Module> Copy = CloneModule(*Plain);
  instrumentForJit(*Copy, Options, jitscope_declare);
  lowerForJit(*Copy, Options);
  if (IsRecorded)
    jitscope_compile_phase("codegen");
  auto Object = expectedToOptional(Compile(*Copy));
  if (IsRecorded)
    jitscope_compile_end(JITSCOPE_CACHE_OFF, nullptr,
                         Object ? nullptr : "no code was generated");
  return Object ? std::move(*Object) : nullptr;
}

__attribute__((destructor)) static void sayIfUnused() {
  if (HasEngine && !HasSeenModule)
    fputs("jitscope: saw MCJIT compile nothing. If it has an object cache, "
          "turn that off.\n",
          stderr);
}

void attachToMcjit(ExecutionEngine &Engine, const InstrumentOptions &Options) {
  // An engine does not own its cache, and may be in use until the process ends.
  Engine.setObjectCache(new ProbingCache(*Engine.getTargetMachine(), Options));
  HasEngine = true;
  for (const jitscope_symbol *S = jitscope_get_symbols(); S->name; ++S)
    Engine.updateGlobalMapping(S->name, reinterpret_cast<uint64_t>(S->address));
  __jitscope_module_loaded(nullptr, 0);
}

} // namespace jitscope
