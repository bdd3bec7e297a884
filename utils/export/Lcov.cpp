//===- Lcov.cpp - Line counts as an lcov tracefile ------------------------===//
//
// geninfo(1) describes the format.
//
//===----------------------------------------------------------------------===//

#include "export/Exporters.h"
#include "text/Text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include <algorithm>

namespace jitscope {

namespace {
struct CoveredFile {
  std::map<std::string, const Listing *> Functions;
  std::map<uint64_t, uint64_t> Counts;
  BranchCounts Branches;
};
} // namespace

static void addListing(CoveredFile &File, const Listing &Listed) {
  // Names must differ within a file, and lambdas' do not.
  std::string Name =
      absl::StrReplaceAll(escapeControls(Listed.Name), {{",", "_"}});
  while (!File.Functions.try_emplace(Name, &Listed).second)
    absl::StrAppend(&Name, ":", Listed.FirstLine);
  for (const auto &[Number, Line] : Listed.Lines)
    if (Line.Count)
      File.Counts[Number] += *Line.Count;
  for (auto [Ends, Count] : Listed.Branches)
    File.Branches[Ends] += Count;
}

/// genhtml needs a count for the line on which a function begins. That is
/// mostly a decorator, which Python does not count, so it gets the function's
/// own count, as it would from gcov.
static void countFirstLines(CoveredFile &File) {
  std::map<uint64_t, uint64_t> Starts;
  for (const auto &[Name, Listed] : File.Functions)
    Starts[Listed->FirstLine] += Listed->Starts;
  File.Counts.merge(Starts);
}

static void writeBranches(std::string &Out, const CoveredFile &File) {
  std::map<uint64_t, std::vector<uint64_t>> ByLine;
  for (auto [Ends, Count] : File.Branches)
    ByLine[Ends.first].push_back(Count);
  size_t Found = 0;
  size_t Hit = 0;
  for (auto &[Line, Counts] : ByLine) {
    auto Counted = File.Counts.find(Line);
    uint64_t Runs = Counted == File.Counts.end() ? 0 : Counted->second;
    // genhtml refuses a line that ran and took none of its branches. It was
    // left by an exception each time, so that becomes one more branch.
    if (Runs && std::ranges::max(Counts) == 0)
      Counts.push_back(Runs);
    for (size_t I = 0; I < Counts.size(); ++I) {
      absl::StrAppend(&Out, "BRDA:", Line, ",0,", I, ",",
                      Runs ? absl::StrCat(Counts[I]) : "-", "\n");
      Hit += Runs && Counts[I];
    }
    Found += Counts.size();
  }
  if (Found)
    absl::StrAppend(&Out, "BRF:", Found, "\nBRH:", Hit, "\n");
}

static void writeFile(std::string &Out, const std::string &Path,
                      const CoveredFile &File) {
  absl::StrAppend(&Out, "TN:\nSF:", escapeControls(Path), "\n");
  for (const auto &[Name, Listed] : File.Functions)
    absl::StrAppend(&Out, "FN:", Listed->FirstLine, ",", Name, "\n");
  size_t FunctionsHit = 0;
  for (const auto &[Name, Listed] : File.Functions) {
    absl::StrAppend(&Out, "FNDA:", Listed->Starts, ",", Name, "\n");
    FunctionsHit += Listed->Starts > 0;
  }
  absl::StrAppend(&Out, "FNF:", File.Functions.size(), "\nFNH:", FunctionsHit,
                  "\n");
  writeBranches(Out, File);
  size_t LinesHit = 0;
  for (auto [Number, Count] : File.Counts) {
    absl::StrAppend(&Out, "DA:", Number, ",", Count, "\n");
    LinesHit += Count > 0;
  }
  absl::StrAppend(&Out, "LF:", File.Counts.size(), "\nLH:", LinesHit,
                  "\nend_of_record\n");
}

absl::StatusOr<std::string> exportLcov(Analysis &A) {
  if (A.getViewpoint().IsOfProgram)
    return absl::InvalidArgumentError(
        "lcov holds counts of lines, which Python's samples do not have; leave "
        "out --view program");
  if (!A.getProfile().anyProcess(&Process::CountedLines))
    return absl::FailedPreconditionError(
        "the profile has no line counts; record it with --coverage");
  std::map<std::string, CoveredFile> Files;
  for (const Listing &Listed : A.getListings())
    if (std::ranges::any_of(Listed.Lines, [](const auto &Each) {
          return Each.second.Count.has_value();
        }))
      addListing(Files[Listed.File], Listed);
  std::string Out;
  for (auto &[Path, File] : Files) {
    countFirstLines(File);
    writeFile(Out, Path, File);
  }
  return Out;
}

} // namespace jitscope
