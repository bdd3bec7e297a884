//===- Callees.h - What a small function always calls -----------*- C++ -*-===//

#ifndef JITSCOPE_SMALL_CALLEES_H
#define JITSCOPE_SMALL_CALLEES_H

#include "instrument/Descriptors.h"

namespace jitscope {

/// Records in \p Small's metadata that each of its calls adds \p Times to the
/// tally \p Counted. Returns false if that makes too many callees.
bool noteCallees(llvm::Function &Small, const llvm::Value &Counted,
                 uint64_t Times);

/// Returns a tally of \p Small, and of the callees that were noted for it.
llvm::Constant *describeWithCallees(llvm::Function &Small,
                                    DescriptorBuilder &Descriptors);

/// The same without \p Small itself, or null if it has no callees.
llvm::Constant *describeCallees(llvm::Function &Small,
                                DescriptorBuilder &Descriptors);

} // namespace jitscope

#endif
