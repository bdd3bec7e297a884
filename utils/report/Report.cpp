//===- Report.cpp - One view of a profile, in one format ------------------===//

#include "report/Report.h"
#include "analysis/Warnings.h"
#include "report/ByPart.h"
#include "report/ForPeople.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace jitscope {

static constexpr const View *Views[] = {
#define VIEW(Name) &Name##View,
#include "report/Views.def"
};

std::string listViews() {
  return absl::StrJoin(
      Views, ", ", [](std::string *Out, const View *V) { *Out += V->Name; });
}

std::string describeViews() {
  return absl::StrJoin(Views, "", [](std::string *Out, const View *V) {
    absl::StrAppendFormat(Out, "  %-13s %s\n", V->Name, V->Description);
  });
}

static Viewpoint getViewpoint(const ReportOptions &Options) {
  return {.Inner = Options.Unfold ? Libraries::Unfolded : Libraries::Folded};
}

static absl::Status writeAsText(std::ostream &Out, const Profile &P,
                                const View &V, const ReportOptions &Options) {
  Analysis A(P, getViewpoint(Options));
  absl::Status Written =
      Options.Split.empty()
          ? writeForPeople(Out, A, V, Options.Rows, Options.Colours)
          : writePartsForPeople(Out, A, Options.Split == "thread", V,
                                Options.Rows, Options.Colours);
  if (Written.ok())
    writeWarnings(Out, collectWarnings(P), Options.Colours);
  return Written;
}

static absl::Status writeAsData(std::ostream &Out, std::ostream &Aside,
                                const Profile &P, const View &V,
                                const ReportOptions &Options) {
  Analysis A(P, getViewpoint(Options));
  Table T;
  RowIndices Shown;
  if (Options.Split.empty()) {
    T = V.MakeTable(A);
    absl::StatusOr<SelectedRows> Rows =
        selectRows(T, Options.Rows, /*ForIndenting=*/false);
    if (!Rows.ok())
      return Rows.status();
    Shown = std::move(Rows->Indices);
  } else if (absl::Status Joined = joinParts(
                 T, Shown, A, Options.Split == "thread", V, Options.Rows);
             !Joined.ok()) {
    return Joined;
  }
  return writeForPrograms(Out, Aside, T, Shown, Options.Format, V.Name,
                          collectWarnings(P));
}

absl::Status writeReport(std::ostream &Out, std::ostream &Aside,
                         const Profile &P, const ReportOptions &Options) {
  const auto *Found = std::ranges::find(Views, Options.View, &View::Name);
  if (Found == std::end(Views))
    return absl::InvalidArgumentError("no view is called '" + Options.View +
                                      "'; the views are " + listViews());
  const View &V = **Found;
  bool ByThread = Options.Split == "thread";
  if (!Options.Split.empty() && !ByThread && Options.Split != "process")
    return absl::InvalidArgumentError("cannot split by '" + Options.Split +
                                      "', only by process or thread");
  if (absl::Status Fits = V.Check ? V.Check(P, ByThread) : absl::OkStatus();
      !Fits.ok())
    return Fits;
  return Options.Format == "text" ? writeAsText(Out, P, V, Options)
                                  : writeAsData(Out, Aside, P, V, Options);
}

} // namespace jitscope
