//===- ReadProfile.cpp - Any bytes, through every view and export ---------===//

#include "export/Exporters.h"
#include "page/Html.h"
#include "profile/Reader.h"
#include "report/Diff.h"
#include "report/Report.h"

#include "absl/strings/str_split.h"

#include <random>
#include <sstream>

using namespace jitscope;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" size_t LLVMFuzzerMutate(char *Data, size_t Size, size_t MaxSize);

/// Most changes of bytes only break the JSON. Changed numbers get further.
extern "C" size_t LLVMFuzzerCustomMutator(char *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  constexpr const char *Digits = "0123456789";
  std::mt19937_64 Random(Seed);
  std::string Text(Data, Size);
  size_t Start = Text.find_first_of(Digits, Random() % (Size + 1));
  if (Start == std::string::npos || Random() % 3 == 0)
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  const uint64_t Choices[] = {Random() % 8, Random() % 8,
                              Random() >> (Random() % 64), UINT64_MAX};
  Text.replace(Start, Text.find_first_not_of(Digits, Start) - Start,
               std::to_string(Choices[Random() % 4]));
  return Text.copy(Data, MaxSize);
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::istringstream In(std::string(Data, Size));
  absl::StatusOr<Profile> P = readProfile(In);
  if (!P.ok())
    return 0;
  std::ostringstream Out;
  for (absl::string_view View : absl::StrSplit(listViews(), ", "))
    for (auto [Format, Split] :
         {std::pair("text", ""), std::pair("json", "process"),
          std::pair("csv", "thread")})
      writeReport(Out, Out, *P,
                  {.View = std::string(View), .Format = Format, .Split = Split})
          .IgnoreError();
  for (bool IsOfProgram : {false, true}) {
    Analysis A(*P, {IsOfProgram});
    for (const Exporter &Each : Exporters)
      Each.Export(A).IgnoreError();
    exportHtml(A).IgnoreError();
    writeDiff(Out, Out, *P, *P, {.All = true, .Asked = {IsOfProgram}})
        .IgnoreError();
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
