//===- CompilerSlot.h - The one use of a private member of LLVM -*- C++ -*-===//
//
// attach is given an LLJIT that is already built. It has to run the passes
// after the host's IR transform and before code generation, and LLVM offers no
// place for that: the transform can be replaced but not read back, and the
// transform layer cannot be pointed at another layer. What is left is to wrap
// the compiler, which IRCompileLayer keeps in a private member with no setter.
//
// C++ does not check access to the names in an explicit instantiation
// ([temp.spec.general]), so one can hand out a pointer to that member. This
// assumes nothing about the layout of the class, and it stops compiling if LLVM
// renames the member or changes its type.
//
// ProfilingLayer needs none of this. Only Attach.cpp may include this file,
// since a program may hold an explicit instantiation only once.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_ORC_COMPILERSLOT_H
#define JITSCOPE_ORC_COMPILERSLOT_H

#include "llvm/ExecutionEngine/Orc/IRCompileLayer.h"

namespace jitscope {

using CompilerSlot = std::unique_ptr<llvm::orc::IRCompileLayer::IRCompiler>;

/// Returns the member that owns the compiler of \p Layer.
inline CompilerSlot &getCompilerSlot(llvm::orc::IRCompileLayer &Layer);

template <CompilerSlot llvm::orc::IRCompileLayer::*Member>
struct ExposeCompilerSlot {
  friend CompilerSlot &getCompilerSlot(llvm::orc::IRCompileLayer &Layer) {
    return Layer.*Member;
  }
};
template struct ExposeCompilerSlot<&llvm::orc::IRCompileLayer::Compile>;

} // namespace jitscope

#endif
