//===- Findings.h - Costs that a user can remove -----------------*- C++
//-*-===//

#ifndef JITSCOPE_FINDINGS_FINDINGS_H
#define JITSCOPE_FINDINGS_FINDINGS_H

#include "analysis/Analysis.h"

namespace jitscope {

struct Finding {
  enum Kind : uint8_t {
    CompileTime,
    ManySignatures,
    Uncacheable,
    Boxing,
    FrequentCalls,
    Imbalance,
    ProbeCost
  };

  Kind What = CompileTime;
  /// The function, or the costliest of several.
  std::string Name;
  uint64_t CostNs = 0;
  /// What to set the cost against, such as the time that the function ran.
  uint64_t ReferenceNs = 0;
  /// Of functions, signatures or calls; for a launcher, its line.
  uint64_t Count = 0;
  /// A signature, or the JIT's own reason.
  std::string Detail;
  bool IsJax = false;
  bool IsFromPython = true;
};

/// Only those that matter, costliest first. docs/reports.md gives the rules.
std::vector<Finding> findCosts(Analysis &A);

} // namespace jitscope

#endif
