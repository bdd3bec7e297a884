//===- ByPart.cpp - A view of each process, or of each thread -------------===//

#include "report/ByPart.h"
#include "profile/Parts.h"
#include "report/ForPeople.h"

#include "absl/strings/str_cat.h"

namespace jitscope {

static std::string describePart(const Process &Owner, const Thread *Only) {
  std::string Text = absl::StrCat("Process ", Owner.SystemId, " on ",
                                  escapeControls(Owner.Host));
  if (Only)
    absl::StrAppend(&Text, Only->SystemId
                               ? absl::StrCat(", thread ", Only->SystemId)
                               : ", other threads");
  return Text;
}

/// Adds the rows selected from \p Part, which then say whose they are.
static absl::Status appendPart(Table &Whole, RowIndices &Shown, Table Part,
                               const Selection &Wanted, const Process &Owner,
                               const Thread *Only) {
  absl::StatusOr<SelectedRows> Rows =
      selectRows(Part, Wanted, /*ForIndenting=*/false);
  if (!Rows.ok())
    return Rows.status();
  size_t First = Whole.Rows.size();
  for (size_t I : Rows->Indices)
    Shown.push_back(First + I);
  Whole.Fields = Part.Fields;
  Whole.Fields.insert(Whole.Fields.end(), {"host", "process", "thread"});
  for (Row &R : Part.Rows) {
    R.Cells.insert(R.Cells.end(), {Owner.Host, Owner.SystemId,
                                   orNull(Only ? Only->SystemId : 0)});
    if (R.Parent)
      *R.Parent += First;
    Whole.Rows.push_back(std::move(R));
  }
  return absl::OkStatus();
}

absl::Status writePartsForPeople(std::ostream &Out, const Analysis &All,
                                 bool ByThread, const View &V,
                                 const Selection &Wanted, Palette Colours) {
  absl::Status Result;
  forEachPart(
      All.getProfile(), ByThread,
      [&](const Profile &Part, const Process &Owner, const Thread *Only) {
        if (!Result.ok())
          return;
        Analysis A(Part, All.getViewpoint());
        Out << Colours.paint(Style::Bold, describePart(Owner, Only)) << '\n';
        Result = writeForPeople(Out, A, V, Wanted, Colours);
        Out << '\n';
      });
  return Result;
}

absl::Status joinParts(Table &Whole, RowIndices &Shown, const Analysis &All,
                       bool ByThread, const View &V, const Selection &Wanted) {
  absl::Status Result;
  forEachPart(
      All.getProfile(), ByThread,
      [&](const Profile &Part, const Process &Owner, const Thread *Only) {
        Analysis A(Part, All.getViewpoint());
        if (Result.ok())
          Result =
              appendPart(Whole, Shown, V.MakeTable(A), Wanted, Owner, Only);
      });
  return Result;
}

} // namespace jitscope
