//===- Tag.h - What the passes note of an instruction -----------*- C++ -*-===//
//
// A line table has a spare number for each instruction, its discriminator. The
// code generator carries that number along and ignores it. So a *tag* stored
// there links a machine instruction to its IR, and changes no machine code.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_SCHEMA_TAG_H
#define JITSCOPE_SCHEMA_TAG_H

#include "jitscope/lines.h"
#include "schema/Work.h"

namespace jitscope {

struct Tag {
  /// In place of a loop, before optimisation. The front end knows what a call
  /// does, and this holds for the callee's instructions once it is inlined.
  static constexpr uint32_t FromFrontEnd = 0xfffff;

  /// The lowest bit stays clear, or LLVM would read it as a pseudo probe.
  constexpr uint32_t toDiscriminator() const {
    return Loop << 4U | uint32_t(Does) << 1U;
  }
  static constexpr Tag fromDiscriminator(uint32_t Value) {
    return {Work(Value >> 1U & 7U), Value >> 4U};
  }

  /// For a call, what its callee is known to do.
  Work Does = Work::Own;
  /// The innermost loop around it, numbered from 1 in each function. 0 for
  /// none.
  uint32_t Loop = 0;
};

/// The tag of the instructions from this offset to the next one.
struct TagRange {
  uint32_t Offset;
  Tag Value;
};

/// Each jitscope_code that the passes make is the start of one of these.
struct TaggedCode {
  jitscope_code Code;
  /// In order of offset.
  const TagRange *Tags;
  uint64_t TagCount;
};

} // namespace jitscope

#endif
