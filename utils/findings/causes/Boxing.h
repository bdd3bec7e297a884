//===- Boxing.h - Converting arguments outweighs the work -------*- C++ -*-===//

#ifndef JITSCOPE_FINDINGS_BOXING_H
#define JITSCOPE_FINDINGS_BOXING_H

#include "analysis/Analysis.h"

namespace jitscope {

/// Whether that signature gets a finding about boxing.
bool isMostlyBoxing(Analysis &A, const FunctionTotal &Total);

} // namespace jitscope

#endif
