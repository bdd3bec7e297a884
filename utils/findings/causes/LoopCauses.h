//===- LoopCauses.h - Obstacles that cost real time -------------*- C++ -*-===//

#ifndef JITSCOPE_FINDINGS_LOOPCAUSES_H
#define JITSCOPE_FINDINGS_LOOPCAUSES_H

#include "findings/Rules.h"

namespace jitscope {

/// An obstacle in the version of a loop that the samples hit.
struct LoopCause {
  /// \p Advice gets a sentence on what else stands in the way.
  Finding report(std::string_view Problem, std::string Advice) const;
  /// "`a`" or "`a` and `b`", or "the array" if the IR has no names.
  std::string nameArrays() const;

  const SourceLoop *Loop = nullptr;
  /// The instance on the slowest line.
  const Obstacle *Worst = nullptr;
  std::vector<std::string> Arrays;
  uint64_t Ns = 0;
  /// The other obstacles that have to go before the loop is vectorised.
  std::vector<std::string> Others;
};

/// The loops that would be in good vector code without obstacles of this kind,
/// and of others that we have advice for.
std::vector<LoopCause> findVectorBlockers(Analysis &A, std::string_view Kind);

/// For obstacles that cost time whether or not the loop is vectorised.
std::vector<LoopCause> findSlowdowns(Analysis &A, std::string_view Kind);

/// Whether a time is worth the user's attention, and rests on several samples.
bool isWorthReporting(Analysis &A, uint64_t Ns);

} // namespace jitscope

#endif
