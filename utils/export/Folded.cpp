//===- Folded.cpp - Folded stacks, for flame graphs -----------------------===//
//
// A line is the names from the root, joined by ';', a space and a weight.
//
//===----------------------------------------------------------------------===//

#include "export/Exporters.h"
#include "export/Names.h"
#include "text/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace jitscope {

/// flamegraph.pl takes "step 2 500" for the frame "step" with the weights 2 and
/// 500, as in a comparison of two profiles. So a space before a final number is
/// spelled out.
static void hideFinalNumber(std::string &Name) {
  size_t Start = Name.find_last_not_of("0123456789.") + 1;
  if (!absl::ascii_isdigit(Name[Start]))
    return;
  for (size_t Bytes = 1; Bytes <= std::min<size_t>(Start, 3); ++Bytes)
    if (measureSpace(std::string_view(Name).substr(Start - Bytes)) == Bytes) {
      std::string Spelled;
      for (char Byte : Name.substr(Start - Bytes, Bytes))
        absl::StrAppendFormat(&Spelled, "\\x%02x", uint8_t(Byte));
      Name.replace(Start - Bytes, Bytes, Spelled);
      return;
    }
}

absl::StatusOr<std::string> exportFolded(Analysis &A) {
  std::vector<std::string> Names = makeDistinctNames(A);
  // The format has no escapes.
  for (std::string &Name : Names) {
    absl::StrReplaceAll({{";", "\\x3b"}}, &Name);
    hideFinalNumber(Name);
  }

  const std::vector<Branch> &Tree = A.getAskedTree();
  std::string Out;
  for (const Branch &B : Tree) {
    if (B.SelfNs == 0)
      continue;
    std::vector<absl::string_view> Path = {Names[B.Subject]};
    for (std::optional<size_t> I = B.Parent; I; I = Tree[*I].Parent)
      Path.emplace_back(Names[Tree[*I].Subject]);
    absl::StrAppend(&Out, absl::StrJoin(Path.rbegin(), Path.rend(), ";"), " ",
                    B.SelfNs, "\n");
  }
  return Out;
}

} // namespace jitscope
