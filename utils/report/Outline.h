//===- Outline.h - The program's tree in a few lines ------------*- C++ -*-===//

#ifndef JITSCOPE_REPORT_OUTLINE_H
#define JITSCOPE_REPORT_OUTLINE_H

#include "analysis/program/ProgramTree.h"
#include "report/Table.h"

namespace jitscope {

struct Outline {
  Table Lines;
  /// How many of the tree's branches it leaves out.
  size_t Omitted = 0;
};

/// The rows that matter most, in at most \p MaxLines. A Python function that
/// passes nearly all of its time to one callee shares that callee's line, which
/// then reads "fit > ... > kernel", and has the callee's figures.
Outline makeOutline(const ProgramTree &Tree, uint64_t WallNs, size_t MaxLines);

} // namespace jitscope

#endif
