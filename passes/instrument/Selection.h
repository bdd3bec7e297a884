//===- Selection.h - Which functions get a probe ----------------*- C++ -*-===//

#ifndef JITSCOPE_INSTRUMENT_SELECTION_H
#define JITSCOPE_INSTRUMENT_SELECTION_H

#include "instrument/Description.h"
#include "jitscope/Passes.h"

namespace jitscope {

struct Decision {
  llvm::Function *F;
  Description Described;
  /// Empty if the function is to be probed.
  llvm::StringRef SkipReason;
  /// False if adding any call to it would be wrong.
  bool CanCallRuntime = true;
  /// Some of its calls were inlined earlier, and will pass no probe.
  bool IsAlsoInlined = false;
};

/// Whether \p F is emitted from this module, and is no tool's glue.
bool isUserDefinition(const llvm::Function &F);

/// Decides on each function that no earlier run of the pass has decided on.
std::vector<Decision> selectFunctions(llvm::Module &M,
                                      const InstrumentOptions &Options);

} // namespace jitscope

#endif
