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
};

/// Decides on each function that no earlier run of the pass has decided on.
std::vector<Decision> selectFunctions(llvm::Module &M,
                                      const InstrumentOptions &Options);

} // namespace jitscope

#endif
