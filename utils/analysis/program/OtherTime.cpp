//===- OtherTime.cpp - The time outside compiling and jitted code ---------===//

#include "analysis/program/OtherTime.h"
#include "analysis/program/Stacks.h"
#include "analysis/tree/Scale.h"

namespace jitscope {

OtherTimes computeOtherTimes(const Profile &P, const WallTime &Time) {
  std::vector<bool> IsImporting = findFramesUnder(P, Role::Import);
  OtherTimes Result{.UnexplainedNs = Time.OtherNs};
  std::set<const Thread *> Background = Time.BackgroundThreads;
  uint64_t MainWeightNs = 0;
  uint64_t WholeNs = 0;
  for (const Thread &T : P.Threads) {
    std::vector<bool> IsJitted = findJittedNodes(P, T);
    OtherTime &Sums = T.IsMain ? Result.Main : Result.Background;
    for (const StackSample &S : T.StackSamples) {
      if (IsJitted[S.Node])
        continue;
      MainWeightNs += T.IsMain ? S.WeightNs : 0;
      if (!S.Frame)
        continue;
      SampledTime &Part = IsImporting[*S.Frame] ? Sums.Importing
                          : S.IsWaiting         ? Sums.Waiting
                                                : Sums.Python;
      Part.Ns += S.WeightNs;
      Part.Samples += S.Count;
      if (!T.IsMain && &Part != &Sums.Waiting)
        Background.insert(&T);
    }
    if (T.IsMain)
      WholeNs = findWholeWeightOfThread(T, Time.OtherNs, MainWeightNs);
  }
  Result.BackgroundThreads = Background.size();

  for (SampledTime *Part :
       {&Result.Main.Importing, &Result.Main.Python, &Result.Main.Waiting}) {
    Part->Ns = scale(Time.OtherNs, Part->Ns, WholeNs);
    Result.UnexplainedNs -= Part->Ns;
  }
  return Result;
}

} // namespace jitscope
