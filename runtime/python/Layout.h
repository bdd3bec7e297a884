//===- Layout.h - Where CPython keeps its stacks ----------------*- C++ -*-===//
//
// These structures are private to CPython, and change with each minor version.
// PythonSampler tries the offsets on a known stack before it trusts them.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_PYTHON_LAYOUT_H
#define JITSCOPE_PYTHON_LAYOUT_H

#include <cstdint>

namespace jitscope::runtime::python {

/// The offsets of fields, in a 64-bit build that has a GIL. 0 stands for a
/// field that the version lacks, where the comment says so.
struct Layout {
  /// Null for a version that is not listed.
  static const Layout *find(unsigned MinorVersion);

  // These are the same in every version.
  static constexpr unsigned ObjectType = 8;
  static constexpr unsigned ObjectLength = 16;
  static constexpr unsigned NextThread = 8;
  /// Among a code object's flags. A module or a class has no fast locals, and a
  /// generator or a coroutine is resumable.
  static constexpr uint32_t HasFastLocals = 0x1;
  static constexpr uint32_t IsResumable = 0x20 | 0x80 | 0x200;

  unsigned MinorVersion;

  struct {
    unsigned Handle;
    /// The innermost frame. In 3.11 and 3.12, a structure that points to it.
    unsigned Frame;
    /// The offset in that structure, or -1.
    int Indirection;
  } Thread;

  struct {
    unsigned Code;
    /// An address in the code object. In 3.10, an index.
    unsigned Instruction;
    unsigned Caller;
    /// Says whether the frame is the interpreter's own. 0 in 3.10.
    unsigned Owner;
    unsigned FirstLocal;
  } Frame;

  struct {
    unsigned Flags;
    unsigned FirstLine;
    unsigned File;
    /// The qualified name. 3.10 has only the plain one.
    unsigned Name;
    unsigned LineTable;
    /// 0 in 3.10.
    unsigned Instructions;
  } Code;

  /// Where the characters start, if they are ASCII and if they are not.
  struct {
    unsigned Ascii;
    unsigned Other;
  } String;
};

/// The running interpreter.
struct Interpreter {
  const Layout &At;
  uintptr_t CodeType;
  uintptr_t StringType;
  uintptr_t BytesType;
};

} // namespace jitscope::runtime::python

#endif
