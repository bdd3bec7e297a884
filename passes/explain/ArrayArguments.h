//===- ArrayArguments.h - The arrays that Numba passes ----------*- C++ -*-===//
//
// Numba passes an array `a` as several arguments: arg.a.4 is its data, and
// arg.a.6.0, arg.a.6.1 and so on are its strides, in bytes.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_EXPLAIN_ARRAYARGUMENTS_H
#define JITSCOPE_EXPLAIN_ARRAYARGUMENTS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace jitscope {

/// The name of the array whose data \p V is, or empty.
llvm::StringRef findArrayName(const llvm::Value &V);

/// Whether the function of that symbol takes an array of any layout.
bool takesAnyLayout(llvm::StringRef Symbol);

struct UnitStride {
  llvm::StringRef Array;
  /// The array's type says so. Numba uses the stride all the same when it
  /// iterates over the array, or indexes a view of it.
  bool IsCertain = false;
  /// It is the contiguous one in C order, which is NumPy's default.
  bool IsLast = false;
};

/// The arguments that hold a stride which may be the size of one element. Empty
/// for a function that is not Numba's.
using UnitStrides = llvm::DenseMap<const llvm::Value *, UnitStride>;
UnitStrides findUnitStrides(const llvm::Function &F);

} // namespace jitscope

#endif
