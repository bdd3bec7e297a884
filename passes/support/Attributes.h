//===- Attributes.h - Function attributes that the pass knows ---*- C++ -*-===//

#ifndef JITSCOPE_SUPPORT_ATTRIBUTES_H
#define JITSCOPE_SUPPORT_ATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace jitscope::attribute {

// Set by a front end.
inline constexpr llvm::StringLiteral Name = "jitscope-name";
inline constexpr llvm::StringLiteral Signature = "jitscope-signature";
inline constexpr llvm::StringLiteral File = "jitscope-file";
inline constexpr llvm::StringLiteral Line = "jitscope-line";
/// "entry", "loop" or "launcher", for a wrapper: see jitscope_role.
inline constexpr llvm::StringLiteral Wrapper = "jitscope-wrapper";
/// "always" or "never".
inline constexpr llvm::StringLiteral Probe = "jitscope-probe";
/// Calling this function does not make the caller big.
inline constexpr llvm::StringLiteral Cheap = "jitscope-cheap";
/// This function runs no code that has probes.
inline constexpr llvm::StringLiteral Leaf = "jitscope-leaf";
/// The function's size in instructions, from a front end that knows its loops
/// and calls to be short. The function is small if either size says so.
inline constexpr llvm::StringLiteral Size = "jitscope-size";
/// Calls to this function allocate. The value is the index of the size
/// parameter.
inline constexpr llvm::StringLiteral Allocator = "jitscope-allocator";
/// Calls to this function wait for Python's global interpreter lock.
inline constexpr llvm::StringLiteral TakesGil = "jitscope-takes-gil";

// Set by the pass. They mark functions rather than modules, because a JIT links
// code that has been through the pass with code that has not.
inline constexpr llvm::StringLiteral Probed = "jitscope-probed";
/// Its value is the reason.
inline constexpr llvm::StringLiteral Skipped = "jitscope-skipped";
/// On a call that allocates or takes the lock, once it has its probes.
inline constexpr llvm::StringLiteral Counted = "jitscope-counted";

} // namespace jitscope::attribute

#endif
