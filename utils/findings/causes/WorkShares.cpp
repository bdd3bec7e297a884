//===- WorkShares.cpp - Functions ruled by one kind of work ---------------===//

#include "findings/causes/WorkShares.h"
#include "findings/causes/LoopCauses.h"
#include "text/Units.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

Finding WorkShare::report(std::string_view Problem, std::string Advice) const {
  return {.Name = Function->Name,
          .CostNs = Ns,
          .Problem = absl::StrCat(std::string(Problem), " in ",
                                  shortenName(Function->Name), ", line ", Line,
                                  ": ", formatDuration(Ns), " of its ",
                                  formatDuration(WholeNs)),
          .Advice = std::move(Advice),
          .File = Function->File,
          .Line = Line};
}

static WorkShare measure(const Listing &Listed, Work Does) {
  WorkShare Share{&Listed};
  uint64_t MostNs = 0;
  for (const auto &[Number, Line] : Listed.Lines) {
    Share.WholeNs += Line.Time.SampledNs;
    Share.MadeOf += Line.MadeOf;
    if (Line.MadeOf.getNs(Does) > MostNs) {
      MostNs = Line.MadeOf.getNs(Does);
      Share.Line = Number;
    }
  }
  Share.Ns = Share.MadeOf.getNs(Does);
  return Share;
}

std::vector<WorkShare> findWorkShares(Analysis &A, Work Does,
                                      unsigned Percent) {
  std::vector<WorkShare> Found;
  if (A.getProfile().Places.empty())
    return Found;
  for (const Listing &Listed : A.getListings())
    if (WorkShare Share = measure(Listed, Does);
        isWorthReporting(A, Share.Ns) &&
        Share.Ns >= Share.WholeNs / 100 * Percent) {
      Share.IsPython = A.getProfile().anyProcess(&Process::IsPython);
      Found.push_back(std::move(Share));
    }
  return Found;
}

} // namespace jitscope
