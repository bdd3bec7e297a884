//===- Explainer.cpp - A function's records for the profile ---------------===//

#include "explain/Explainer.h"
#include "explain/Disassembly.h"
#include "explain/Loops.h"
#include "lower/Strip.h"
#include "schema/Records.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitscope {

Expected<std::unique_ptr<Explainer>> Explainer::create(MemoryBufferRef Bitcode,
                                                       MemoryBufferRef Object) {
  auto Result = std::make_unique<Explainer>();
  // LLVM's own handler would print, and end the program on an error.
  Result->Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *, void *) {});
  if (Error Failure = joinErrors(
          parseBitcodeFile(Bitcode, Result->Context).moveInto(Result->IR),
          object::ObjectFile::createELFObjectFile(Object).moveInto(
              Result->Object)))
    return Failure;
  stripProbes(*Result->IR);
  return Result;
}

namespace {
/// One line of the profile. It leaves out what is empty, as the format allows.
class Record {
public:
  Record(raw_ostream &Out, StringRef Type) : Out(Out), Json(Out) {
    Json.objectBegin();
    text(field::Type, Type);
  }
  ~Record() {
    Json.objectEnd();
    Out << '\n';
  }
  Record(const Record &) = delete;
  Record &operator=(const Record &) = delete;

  Record &text(StringRef Key, StringRef Value) {
    if (!Value.empty())
      Json.attribute(Key,
                     json::isUTF8(Value) ? Value.str() : json::fixUTF8(Value));
    return *this;
  }
  Record &number(StringRef Key, std::optional<uint64_t> Value) {
    if (Value)
      Json.attribute(Key, *Value);
    return *this;
  }
  Record &flag(StringRef Key, bool Value) {
    if (Value)
      Json.attribute(Key, true);
    return *this;
  }

private:
  raw_ostream &Out;
  json::OStream Json;
};

struct SourcePosition {
  const jitscope_function *Function = nullptr;
  std::string File;
  unsigned Line = 0;
};
} // namespace

static std::string getPath(const DIScope &Scope) {
  SmallString<128> Path(
      sys::path::is_absolute(Scope.getFilename()) ? "" : Scope.getDirectory());
  sys::path::append(Path, Scope.getFilename());
  sys::path::remove_dots(Path);
  return Path.str().str();
}

/// The innermost function around \p At that the user wrote.
static SourcePosition locate(const DILocation *At, StringRef Symbol,
                             LineTable::Identify Identify) {
  for (; At; At = At->getInlinedAt()) {
    std::string File = getPath(*At->getScope());
    Frame Around{At->getInlinedAt() ? "" : Symbol,
                 At->getScope()->getSubprogram()->getName(), File,
                 At->getLine()};
    if (const jitscope_function *Function = Identify(Around);
        Function && At->getLine())
      return {Function, File, At->getLine()};
  }
  return {};
}

static void writeObstacle(raw_ostream &Out, const Obstacle &Found,
                          StringRef Symbol, LineTable::Identify Identify) {
  SourcePosition At = locate(Found.Where, Symbol, Identify);
  const jitscope_function *Callee =
      Found.Callee ? Identify({"", Found.Callee->getName(),
                               getPath(*Found.Callee), Found.Callee->getLine()})
                   : nullptr;
  Record(Out, record::Obstacle)
      .text(field::Kind, Found.Kind)
      .text(field::File, At.File)
      .number(field::Line, At.Line)
      .text(field::Within, At.Function ? At.Function->name : "")
      .text(field::Name, Callee ? StringRef(Callee->name) : Found.Subject)
      .text(field::Text, Found.Text);
}

static void writeLoop(raw_ostream &Out, const LoopFacts &Facts,
                      StringRef Symbol, LineTable::Identify Identify) {
  SourcePosition At = locate(Facts.Start, Symbol, Identify);
  Record(Out, record::Loop)
      .number(field::Parent, Facts.Parent)
      .text(field::Name, At.Function ? At.Function->name : "")
      .text(field::Signature, At.Function ? At.Function->signature : "")
      .text(field::File, At.File)
      .number(field::Line, At.Line)
      .flag(field::Vector, Facts.IsVector)
      .flag(field::Gathers, Facts.HasGathers)
      .flag(field::Short, Facts.IsShort);
  for (const Obstacle &Each : Facts.Obstacles)
    writeObstacle(Out, Each, Symbol, Identify);
}

/// The last of \p Ranges that starts at or before \p Offset.
template <typename RangeT>
static RangeT findRange(ArrayRef<RangeT> Ranges, uint32_t RangeT::*Start,
                        uint64_t Offset) {
  const RangeT *Next = partition_point(
      Ranges, [&](const RangeT &Each) { return Each.*Start <= Offset; });
  return Next == Ranges.begin() ? RangeT{} : *std::prev(Next);
}

static void writeInstruction(raw_ostream &Out,
                             const MachineInstruction &Decoded,
                             const LineTable::Section &In, uint64_t Offset,
                             size_t LoopCount) {
  Record Written(Out, record::Instruction);
  Written.number(field::Offset, Decoded.Offset).text(field::Text, Decoded.Text);
  if (uint32_t Place = findRange({In.Code.ranges, In.Code.range_count},
                                 &jitscope_range::offset, Offset)
                           .place)
    Written.text(field::File, In.Code.places[Place - 1].file)
        .number(field::Line, In.Code.places[Place - 1].line);
  if (uint32_t Loop =
          findRange({In.Tags, In.TagCount}, &TagRange::Offset, Offset)
              .Value.Loop;
      Loop && Loop <= LoopCount)
    Written.number(field::Loop, Loop - 1);
}

std::string Explainer::explain(const LineTable::Section &In,
                               const jitscope_extent &Function,
                               LineTable::Identify Identify) {
  std::string Records;
  raw_string_ostream Out(Records);
  Record(Out, record::Code).text(field::Symbol, Function.symbol);

  std::vector<LoopFacts> Loops;
  if (llvm::Function *F = IR->getFunction(Function.symbol);
      F && !F->isDeclaration())
    Loops = inspectLoops(*F);
  for (const LoopFacts &Each : Loops)
    writeLoop(Out, Each, Function.symbol, Identify);
  for (const MachineInstruction &Each :
       disassemble(cast<object::ELFObjectFileBase>(*Object), Function.symbol))
    writeInstruction(Out, Each, In, Function.offset + Each.Offset,
                     Loops.size());
  return Records;
}

} // namespace jitscope
