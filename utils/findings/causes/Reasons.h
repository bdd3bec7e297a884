//===- Reasons.h - Why a loop is not in good vector code --------*- C++ -*-===//

#ifndef JITSCOPE_FINDINGS_REASONS_H
#define JITSCOPE_FINDINGS_REASONS_H

#include "analysis/lines/Loops.h"

namespace jitscope {

/// A clause, such as "it calls sin". Empty for a kind from a later release.
std::string describeObstacle(const Obstacle &Found);

/// Empty if most of its samples ran in vector code with nothing wrong.
std::string explainLoop(const SourceLoop &Loop);

/// "helper (noinline function attribute)", for each call that LLVM left in it.
std::string listNotInlined(const SourceLoop &Loop);

bool hasObstacle(const CompiledLoop &Loop, std::string_view Kind);

/// Whether an obstacle that one version of a loop has accounts for what is
/// wrong
/// \p In another, where vectorising or unrolling has made it hard to see.
bool showsItself(std::string_view Kind, const CompiledLoop &In);

} // namespace jitscope

#endif
