//===- Obstacles.h - What can make a loop slow ------------------*- C++ -*-===//
//
// The explainer finds them, and the reports put them in words.
// docs/file-format.md says what each one means.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_SCHEMA_OBSTACLES_H
#define JITSCOPE_SCHEMA_OBSTACLES_H

namespace jitscope::obstacle {

/// Changing the source would remove these.
inline constexpr const char *Allocation = "allocation";
inline constexpr const char *EarlyExit = "early_exit";
inline constexpr const char *HiddenLayout = "hidden_layout";
inline constexpr const char *IndexWraparound = "index_wraparound";
inline constexpr const char *MixedPrecision = "mixed_precision";
inline constexpr const char *ReductionOrder = "reduction_order";
inline constexpr const char *StridedAccess = "strided_access";
inline constexpr const char *UnknownLayout = "unknown_layout";
inline constexpr const char *ZeroCheck = "zero_check";

/// These rule out good vector code, and come with no advice.
inline constexpr const char *Call = "call";
inline constexpr const char *IntegerDivision = "integer_division";
inline constexpr const char *NotInlined = "not_inlined";
inline constexpr const char *Remark = "remark";
inline constexpr const char *Scattered = "scattered";

/// The text of an UnknownLayout that may also be a StridedAccess.
inline constexpr const char *NotLastAxis = "not_last_axis";

} // namespace jitscope::obstacle

#endif
