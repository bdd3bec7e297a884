//===- Names.h - What other tools call our functions ------------*- C++ -*-===//

#ifndef JITSCOPE_EXPORT_NAMES_H
#define JITSCOPE_EXPORT_NAMES_H

#include "analysis/Analysis.h"

namespace jitscope {

/// By index in the catalog of functions. They are never empty, hold no control
/// characters, and differ: namesakes get their positions added.
std::vector<std::string> makeDistinctNames(Analysis &A);

} // namespace jitscope

#endif
