//===- BlocksView.cpp - A row per basic block -----------------------------===//

#include "analysis/lines/BlockTotals.h"
#include "report/Columns.h"
#include "report/Views.h"

namespace jitscope {

static std::string formatBlock(const RowView &R) {
  uint64_t Variant = R.getNumber("variant");
  return R.getText("block") +
         (Variant ? " (copy " + std::to_string(Variant + 1) + ")" : "");
}

static Table makeBlocksTable(Analysis &A) {
  const Profile &P = A.getProfile();
  Table T{.Fields = {"name", "signature", "variant", "index", "block", "count",
                     "file", "line"},
          .DefaultSort = "count",
          .Layout = {makeCountColumn("count", "count"),
                     makeNameColumn(),
                     {"block", TextColumn::Left, formatBlock},
                     makeLocationColumn()}};
  for (const BlockTotal &Total : computeBlockTotals(P)) {
    const Block &B = *Total.First;
    const Function &F = P.Functions[B.Function];
    T.Rows.push_back({{F.Name, F.Signature, Total.Variant, B.Index, B.Name,
                       Total.Count, orNull(B.File), orNull(B.Line)}});
  }
  return T;
}

static absl::Status checkNotByThread(const Profile &, bool IsByThread) {
  return IsByThread ? absl::InvalidArgumentError(
                          "blocks are counted by process, not by thread")
                    : absl::OkStatus();
}

constexpr View BlocksView = {
    .Name = "blocks",
    .Description = "how often each basic block ran, after run --blocks",
    .MakeTable = makeBlocksTable,
    .WhenEmpty =
        "No block was counted. Use --blocks, or the pass option blocks.",
    .Check = checkNotByThread};

} // namespace jitscope
