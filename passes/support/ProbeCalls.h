//===- ProbeCalls.h - The runtime's entry points, in IR ---------*- C++ -*-===//

#ifndef JITSCOPE_SUPPORT_PROBECALLS_H
#define JITSCOPE_SUPPORT_PROBECALLS_H

#include "llvm/IR/IRBuilder.h"

namespace jitscope {

/// Starts the name of every global that the passes emit.
inline constexpr llvm::StringLiteral RuntimePrefix = "__jitscope_";

/// The functions of probes.h and regions.h.
enum class Probe : uint8_t {
  Enter,
  Exit,
  Counters,
  Count,
  AddCalls,
  Allocate,
  LaunchBegin,
  LaunchEnd,
  ChunkBegin,
  ChunkEnd,
  IsReentered,
  Resume,
  ExitAll,
  SavePosition,
  RestorePosition,
  RegionBegin,
  RegionEnd,
  EnterSlow,
  ExitSlow,
  CountersSlow,
  TallySlow,
  ModuleLoaded
};

/// Emits a call with the attributes and the debug location that it needs.
llvm::CallInst *createProbeCall(llvm::IRBuilderBase &Builder, Probe Kind,
                                llvm::ArrayRef<llvm::Value *> Arguments = {});

std::optional<Probe> getProbeKind(const llvm::Value &V);
bool isProbeCall(const llvm::Value &V, Probe Kind);
llvm::SmallVector<llvm::CallInst *> findProbeCalls(llvm::Module &M, Probe Kind);

/// Returns null unless \p Descriptor is a constant with an integer there.
llvm::ConstantInt *readField(llvm::Value *Descriptor, size_t Offset,
                             llvm::Type *Read);

/// A private constant, for generated code to describe itself with.
llvm::GlobalVariable *createDescriptor(llvm::Module &M, llvm::Constant *Value,
                                       llvm::StringRef Name);

/// Drops the declaration, so that the module links without the symbol.
void eraseProbeIfUnused(llvm::Module &M, Probe Kind);

} // namespace jitscope

#endif
