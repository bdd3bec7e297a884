//===- Assembly.cpp - The samples of each instruction ---------------------===//

#include "analysis/lines/Assembly.h"

namespace jitscope {

static const Function &findOutermost(const Profile &P, size_t Place) {
  while (std::optional<size_t> Outer = P.Places[Place].InlinedAt)
    Place = *Outer;
  return P.Functions[P.Places[Place].Function];
}

static std::string identify(const Function &Of, const MachineCode &Code) {
  std::string Key = Of.Name + '\n' + Of.Signature;
  for (const Instruction &Each : Code.Instructions)
    Key += '\n' + std::to_string(Each.Line) + Each.Text;
  return Key;
}

std::vector<SampledCode> computeAssembly(const Profile &P,
                                         const std::vector<PlaceTime> &Times) {
  std::vector<SampledCode> All;
  std::map<std::string, size_t> ByContents;
  std::map<size_t, size_t> ByCode;
  for (const PlaceTime &Time : Times) {
    const Place &Where = P.Places[Time.Place];
    if (!Where.At)
      continue;
    auto [Code, Index] = *Where.At;
    if (!ByCode.contains(Code)) {
      const Function &Of = findOutermost(P, Time.Place);
      auto [Same, IsNew] =
          ByContents.try_emplace(identify(Of, P.Code[Code]), All.size());
      if (IsNew || All[Same->second].Samples.size() !=
                       P.Code[Code].Instructions.size()) {
        Same->second = All.size();
        All.push_back(
            {&P.Code[Code], &Of,
             std::vector<uint64_t>(P.Code[Code].Instructions.size())});
      }
      ByCode[Code] = Same->second;
    }
    SampledCode &Sampled = All[ByCode[Code]];
    Sampled.Samples[Index] += Time.Samples;
    Sampled.AllSamples += Time.Samples;
  }
  std::ranges::stable_sort(All, std::greater(), &SampledCode::AllSamples);
  return All;
}

} // namespace jitscope
