//===- Pprof.cpp - The tree, for pprof ------------------------------------===//
//
// The message is Profile, of pprof's profile.proto.
//
//===----------------------------------------------------------------------===//

#include "export/Exporters.h"
#include "export/Names.h"
#include "text/Text.h"

#include <protozero/pbf_writer.hpp>
#define ZLIB_CONST
#include <zlib.h>

namespace jitscope {

namespace {
namespace pprof {
enum Profile {
  SampleType = 1,
  Sample,
  Mapping,
  Location,
  Function,
  StringTable,
  TimeNanos = 9,
  DurationNanos,
  DefaultSampleType = 14
};
enum ValueType { Type = 1, Unit };
enum SampleField { LocationIds = 1, Values };
enum MappingField {
  MappingId = 1,
  HasFunctions = 7,
  HasFilenames,
  HasLineNumbers
};
enum LocationField { LocationId = 1, InMapping, Line = 4 };
enum LineField { InFunction = 1, LineNumber };
enum FunctionField { FunctionId = 1, Name, Filename = 4, StartLine };
} // namespace pprof
} // namespace

using protozero::pbf_writer;

static absl::StatusOr<std::string> gzip(const std::string &Plain) {
  constexpr int WithGzipHeader = MAX_WBITS + 16;
  z_stream Stream{};
  if (Plain.size() > INT32_MAX ||
      deflateInit2(&Stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WithGzipHeader,
                   8, Z_DEFAULT_STRATEGY) != Z_OK)
    return absl::ResourceExhaustedError("the tree is too large for pprof");
  std::string Packed(deflateBound(&Stream, Plain.size()), '\0');
  Stream.next_in = reinterpret_cast<const Bytef *>(Plain.data());
  Stream.avail_in = Plain.size();
  Stream.next_out = reinterpret_cast<Bytef *>(Packed.data());
  Stream.avail_out = Packed.size();
  deflate(&Stream, Z_FINISH);
  Packed.resize(Stream.total_out);
  deflateEnd(&Stream);
  return Packed;
}

namespace {
class PprofWriter {
public:
  explicit PprofWriter(std::string &Out) : Message(Out) { addString(""); }

  void writeHeader(const Profile &P);
  void writeFunction(uint64_t Id, const std::string &Name, const Subject &S);
  void writeSamples(const std::vector<Branch> &Tree);

private:
  /// No other field's message may be open.
  int64_t addString(const std::string &Text) {
    auto [Found, IsNew] = Strings.try_emplace(Text, Strings.size());
    if (IsNew)
      Message.add_string(pprof::StringTable, Text);
    return Found->second;
  }

  pbf_writer Message;
  std::map<std::string, int64_t> Strings;
};
} // namespace

void PprofWriter::writeHeader(const Profile &P) {
  for (auto [Type, Unit] :
       {std::pair(addString("calls"), addString("count")),
        std::pair(addString("time"), addString("nanoseconds"))}) {
    pbf_writer Value(Message, pprof::SampleType);
    Value.add_int64(pprof::Type, Type);
    Value.add_int64(pprof::Unit, Unit);
  }
  Message.add_int64(pprof::DefaultSampleType, addString("time"));
  // The samples are those of all processes, so the duration covers them all.
  uint64_t StartNs =
      std::ranges::min(P.Processes, {}, &Process::StartUnixNs).StartUnixNs;
  uint64_t DurationNs = 0;
  for (const Process &Each : P.Processes)
    DurationNs = std::max(DurationNs, Each.StartUnixNs - StartNs + Each.WallNs);
  Message.add_uint64(pprof::TimeNanos, StartNs);
  Message.add_uint64(pprof::DurationNanos, DurationNs);
  // So that pprof looks for no binary to take symbols from.
  pbf_writer Mapping(Message, pprof::Mapping);
  Mapping.add_uint64(pprof::MappingId, 1);
  for (auto Flag :
       {pprof::HasFunctions, pprof::HasFilenames, pprof::HasLineNumbers})
    Mapping.add_bool(Flag, true);
}

void PprofWriter::writeFunction(uint64_t Id, const std::string &Name,
                                const Subject &S) {
  int64_t NameIndex = addString(Name);
  int64_t FileIndex = addString(escapeControls(S.File));
  {
    pbf_writer Function(Message, pprof::Function);
    Function.add_uint64(pprof::FunctionId, Id);
    Function.add_int64(pprof::Name, NameIndex);
    Function.add_int64(pprof::Filename, FileIndex);
    Function.add_uint64(pprof::StartLine, S.Line);
  }
  pbf_writer Location(Message, pprof::Location);
  Location.add_uint64(pprof::LocationId, Id);
  Location.add_uint64(pprof::InMapping, 1);
  pbf_writer Line(Location, pprof::Line);
  Line.add_uint64(pprof::InFunction, Id);
  Line.add_uint64(pprof::LineNumber, S.Line);
}

void PprofWriter::writeSamples(const std::vector<Branch> &Tree) {
  for (const Branch &B : Tree) {
    std::vector<uint64_t> Stack = {B.Subject + 1};
    for (std::optional<size_t> I = B.Parent; I; I = Tree[*I].Parent)
      Stack.push_back(Tree[*I].Subject + 1);
    const uint64_t Values[] = {B.Calls, B.SelfNs};
    pbf_writer Sample(Message, pprof::Sample);
    Sample.add_packed_uint64(pprof::LocationIds, Stack.begin(), Stack.end());
    Sample.add_packed_uint64(pprof::Values, std::begin(Values),
                             std::end(Values));
  }
}

absl::StatusOr<std::string> exportPprof(Analysis &A) {
  std::string Out;
  PprofWriter Writer(Out);
  Writer.writeHeader(A.getProfile());
  std::vector<std::string> Names = makeDistinctNames(A);
  for (size_t I = 0; I < Names.size(); ++I)
    Writer.writeFunction(I + 1, Names[I], A.getAskedSubjects()[I]);
  Writer.writeSamples(A.getAskedTree());
  return gzip(Out);
}

} // namespace jitscope
