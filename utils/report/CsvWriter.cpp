//===- CsvWriter.cpp - A table for spreadsheets ---------------------------===//

#include "report/Writers.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace jitscope {

/// A spreadsheet may drop the white space before it looks for a formula.
static bool couldRunAsFormula(std::string_view Text) {
  if (Text.starts_with('\t'))
    return true;
  while (size_t Bytes = measureSpace(Text))
    Text.remove_prefix(Bytes);
  return Text.find_first_of("=+-@") == 0;
}

static std::string quote(std::string Text) {
  Text = escapeControls(Text, "\t\n");
  if (couldRunAsFormula(Text))
    Text.insert(0, "'");
  if (Text.find_first_of(",;\"\t\n") == std::string::npos)
    return Text;
  return '"' + absl::StrReplaceAll(Text, {{"\"", "\"\""}}) + '"';
}

namespace {
struct ToCsv {
  const RowView &Source;

  std::string operator()(std::monostate) const { return ""; }
  std::string operator()(bool Flag) const { return Flag ? "true" : "false"; }
  std::string operator()(uint64_t Number) const {
    return std::to_string(Number);
  }
  std::string operator()(double Share) const { return absl::StrCat(Share); }
  std::string operator()(const std::string &Text) const { return quote(Text); }
  std::string operator()(PathFromRoot) const {
    return quote(absl::StrJoin(Source.getPath(), " > "));
  }
  std::string operator()(const Phases &PhaseNs) const {
    return quote(absl::StrJoin(PhaseNs, "; ", absl::PairFormatter("=")));
  }
};
} // namespace

void writeCsv(std::ostream &Out, const Table &T, const RowIndices &Rows) {
  Out << absl::StrJoin(T.Fields, ",") << '\n';
  for (size_t I : Rows) {
    RowView Source{T, I};
    const char *Separator = "";
    for (const Cell &Value : T.Rows[I].Cells) {
      Out << Separator << std::visit(ToCsv{Source}, Value);
      Separator = ",";
    }
    Out << '\n';
  }
}

} // namespace jitscope
