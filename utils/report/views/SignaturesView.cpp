//===- SignaturesView.cpp - A row per function and argument types ---------===//

#include "report/Views.h"

namespace jitscope {

constexpr View SignaturesView = {
    .Name = "signatures",
    .Description = "the same for each set of argument types",
    .MakeTable = [](Analysis &A) {
      return makeFunctionsTable(A, Grouping::BySignature);
    }};

} // namespace jitscope
