//===- Strip.cpp - Remove probes again ------------------------------------===//

#include "lower/Strip.h"
#include "support/ProbeCalls.h"

using namespace llvm;

namespace jitscope {

void stripProbes(Module &M) {
  for (Probe Kind :
       {Probe::RegionEnd, Probe::RegionBegin, Probe::Allocate, Probe::AddCalls,
        Probe::LaunchBegin, Probe::LaunchEnd, Probe::ChunkBegin,
        Probe::ChunkEnd, Probe::Count, Probe::Counters, Probe::RestorePosition,
        Probe::SavePosition, Probe::ExitAll, Probe::IsReentered, Probe::Resume,
        Probe::Exit, Probe::Enter}) {
    for (CallInst *Call : findProbeCalls(M, Kind)) {
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Constant::getNullValue(Call->getType()));
      Call->eraseFromParent();
    }
    eraseProbeIfUnused(M, Kind);
  }
}

} // namespace jitscope
