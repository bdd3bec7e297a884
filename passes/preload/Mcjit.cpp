//===- Mcjit.cpp - Profiling the JIT that came before ORC -----------------===//

#include "Mcjit.h"
#include "jit/WholeModule.h"
#include "jitscope/recorder.h"

#include "llvm/ExecutionEngine/ObjectCache.h"

using namespace llvm;

namespace jitscope {

namespace {
/// MCJIT asks its cache for a module just before compiling it, and tells the
/// cache just after. It has no other hook.
class ProbingCache : public ObjectCache {
public:
  explicit ProbingCache(InstrumentOptions Options)
      : Options(std::move(Options)) {}

  std::unique_ptr<MemoryBuffer> getObject(const Module *Asked) override {
    auto &M = const_cast<Module &>(*Asked);
    // MCJIT meets the same error next, and reports it.
    consumeError(M.materializeAll());
    Description Described = describeModule(M, M.getModuleIdentifier());
    jitscope_function Descriptor = Described.toDescriptor();
    IsRecorded =
        jitscope_compile_begin(&Descriptor, nullptr, "instrument") == 0;
    instrumentForJit(M, Options, jitscope_declare);
    lowerForJit(M, Options);
    if (IsRecorded)
      jitscope_compile_phase("codegen");
    return nullptr;
  }

  void notifyObjectCompiled(const Module *, MemoryBufferRef) override {
    if (IsRecorded)
      jitscope_compile_end(JITSCOPE_CACHE_OFF, nullptr, nullptr);
  }

private:
  InstrumentOptions Options;
  static inline thread_local bool IsRecorded = false;
};
} // namespace

void attachToMcjit(ExecutionEngine &Engine, const InstrumentOptions &Options) {
  // An engine does not own its cache, and may be in use until the process ends.
  static auto *Cache = new ProbingCache(Options);
  for (const jitscope_symbol *S = jitscope_get_symbols(); S->name; ++S)
    Engine.updateGlobalMapping(S->name, reinterpret_cast<uint64_t>(S->address));
  Engine.setObjectCache(Cache);
  __jitscope_module_loaded(nullptr, 0);
}

} // namespace jitscope
