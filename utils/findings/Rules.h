//===- Rules.h - Costs that a user can remove -------------------*- C++ -*-===//

#ifndef JITSCOPE_FINDINGS_RULES_H
#define JITSCOPE_FINDINGS_RULES_H

#include "analysis/Analysis.h"

namespace jitscope {

struct Finding {
  /// The function, or the costliest of several.
  std::string Name;
  /// What a change could save at most. Findings are ranked by it.
  uint64_t CostNs = 0;
  /// What is wrong, with no full stop.
  std::string Problem;
  /// What to try, in whole sentences.
  std::string Advice;
  /// The statement at fault, or else the start of the function.
  std::string File;
  uint64_t Line = 0;
  /// The advice is not to change the function, but how the program uses it.
  bool IsForCaller = false;
  /// For a rule that may have one for each of very many functions: what goes
  /// after "f and 3 more", so that the summary can sum them.
  std::string OfSeveral;
  /// The installed package that has the function. A rule leaves it empty.
  std::string Package;
  /// As in Rules.def. A rule leaves it empty.
  std::string Kind;
};

using Findings = std::vector<Finding>;

/// Each rule returns only what costs enough to matter.
#define RULE(Name, Kind) Findings find##Name(Analysis &A);
#include "findings/Rules.def"

/// Applies every rule. The costliest comes first.
Findings findCosts(Analysis &A);

/// Replaces those of one kind and package by their sum, where the rule allows.
Findings sumByPackage(const Findings &All);

inline constexpr uint64_t Microsecond = 1000;
inline constexpr uint64_t Millisecond = 1000 * Microsecond;

/// Short enough for a problem to fit one line of the summary.
std::string shortenName(const std::string &Name);

} // namespace jitscope

#endif
