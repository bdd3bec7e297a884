//===- ByPart.h - A view of each process, or of each thread -----*- C++ -*-===//

#ifndef JITSCOPE_REPORT_BYPART_H
#define JITSCOPE_REPORT_BYPART_H

#include "report/Views.h"
#include "report/Writers.h"

namespace jitscope {

/// Writes the view once for each part, under a heading.
absl::Status writePartsForPeople(std::ostream &Out, const Analysis &All,
                                 bool ByThread, const View &V,
                                 const Selection &Wanted, Palette Colours);

/// Makes one table of all parts' rows, with fields that say whose each row is.
absl::Status joinParts(Table &Whole, RowIndices &Shown, const Analysis &All,
                       bool ByThread, const View &V, const Selection &Wanted);

} // namespace jitscope

#endif
