//===- Rows.cpp - Finding a stack's row in the program's tree -------------===//

#include "analysis/program/Rows.h"

#include "absl/strings/match.h"

#include <ranges>
#include <span>

namespace jitscope {

ProgramRows::ProgramRows(const Profile &P, const Catalog &Subjects,
                         Libraries How)
    : P(P), Subjects(Subjects), IsFolded(How == Libraries::Folded),
      Tree{.Subjects = Subjects.getSubjects()} {}

size_t ProgramRows::findRow(std::optional<size_t> Parent, size_t Subject,
                            std::optional<size_t> Where, bool IsByLine) {
  ProgramDetail Detail{.Source = Subject, .Line = Tree.Subjects[Subject].Line};
  if (Where) {
    Detail.Source = Subjects.getSubjectOf(P.Frames[*Where].Function);
    if (P.Frames[*Where].Line || IsByLine)
      Detail.Line = P.Frames[*Where].Line;
  }
  auto [Found, IsNew] = Rows.try_emplace(
      {Parent, Subject, Detail.Source, IsByLine ? Detail.Line : 0},
      Tree.Branches.size());
  if (IsNew) {
    Tree.Branches.push_back({Figures(), Parent, uint32_t(Subject)});
    Tree.Details.push_back(Detail);
  }
  return Found->second;
}

size_t ProgramRows::findCallee(const Place &From, size_t Subject) {
  return findRow(From.Caller, Subject, From.Site, /*IsByLine=*/true);
}

size_t ProgramRows::findCompiling(size_t Subject) {
  auto [Found, IsNew] = Compiling.try_emplace(Subject, Tree.Subjects.size());
  if (IsNew)
    Tree.Subjects.emplace_back(Subjects.getSubjects()[Subject]).Kind =
        Role::Phase;
  return Found->second;
}

static bool isInstalled(const Function &F) {
  // jitscope itself may be run from its checkout.
  return absl::StrContains(F.File, "-packages/") || F.Name == "jitscope";
}

ProgramRows::Place ProgramRows::step(Place From, size_t Entered) {
  const Function &F = P.Functions[P.Frames[Entered].Function];
  size_t Subject = Subjects.getSubjectOf(P.Frames[Entered].Function);
  if (F.Kind == Role::Import) {
    if (!IsFolded || !From.IsInImport)
      From.Row = From.Caller = findCallee(From, Subject);
    From.IsInLibrary = From.IsInImport = From.IsAtImport = true;
    From.IsLaunching = false;
    return From;
  }

  // What a library has generated and run with exec is the library's.
  bool IsUsers =
      F.Kind == Role::Python && !(From.IsInLibrary && F.File == "<string>");
  Place To = From;
  To.IsAtImport = false;
  To.IsInLibrary = !IsUsers;
  To.IsInImport &= !IsUsers;
  To.IsLaunching &= !IsUsers;
  To.IsInJit = !IsUsers && (From.IsInJit || isOfJit(F));
  if (!To.IsInJit)
    To.Site = Entered;
  To.HasLeftPython |= IsUsers || isInstalled(F);
  bool LeadsTree = IsFolded && From.IsLaunching &&
                   (IsUsers || To.HasLeftPython != From.HasLeftPython);
  bool IsImported = From.IsAtImport && F.Name == "<module>";
  if (IsImported || (IsFolded && From.IsInLibrary && !IsUsers && !LeadsTree))
    return To;

  To.Row = findRow(LeadsTree ? std::nullopt : From.Row, Subject, Entered,
                   /*IsByLine=*/false);
  To.Caller = IsFolded && isOfJit(F) && !LeadsTree ? From.Row : To.Row;
  return To;
}

ProgramRows::Place ProgramRows::find(std::optional<size_t> Innermost) {
  Stack New;
  for (; Innermost && !Known.contains(*Innermost);
       Innermost = P.Frames[*Innermost].Parent)
    New.push_back(*Innermost);
  Place Reached = Innermost ? Known[*Innermost] : Place();
  for (size_t Entered : std::views::reverse(New))
    Known[Entered] = Reached = step(Reached, Entered);
  return Reached;
}

ProgramRows::Place ProgramRows::findInRegion(size_t RegionRow,
                                             const Stack &Opener,
                                             std::optional<size_t> Innermost) {
  Stack Frames = listFrames(P, Innermost);
  size_t Outside = countCommonFrames(P, Frames, Opener);
  Place Reached{.Row = RegionRow, .Caller = RegionRow, .IsLaunching = false};
  if (Outside)
    Reached.Site = Frames[Outside - 1];
  for (size_t Entered : std::span(Frames).subspan(Outside))
    Reached = step(Reached, Entered);
  return Reached;
}

void ProgramRows::chooseLines(std::vector<uint64_t> FrameNs) {
  std::map<std::pair<size_t, uint64_t>, uint64_t> LineNs;
  for (size_t I = FrameNs.size(); I-- > 0;) {
    const Frame &F = P.Frames[I];
    if (F.Parent)
      FrameNs[*F.Parent] += FrameNs[I];
    auto Found = Known.find(I);
    std::optional<size_t> Row =
        Found == Known.end() ? std::nullopt : Found->second.Row;
    if (Row && P.Functions[F.Function].Kind == Role::Python &&
        Tree.Branches[*Row].Subject == Subjects.getSubjectOf(F.Function))
      LineNs[{*Row, F.Line}] += FrameNs[I];
  }
  std::vector<uint64_t> MostNs(Tree.Branches.size());
  for (auto [Where, Ns] : LineNs)
    if (auto [Row, Line] = Where; Ns > MostNs[Row]) {
      MostNs[Row] = Ns;
      Tree.Details[Row].Line = Line;
    }
}

} // namespace jitscope
