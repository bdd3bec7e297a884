//===- LineTable.cpp - An object file's source lines ----------------------===//

#include "lines/LineTable.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;
using namespace llvm::object;

namespace jitscope {

namespace {
/// In an object file every section starts at 0, and DWARF's look-ups would mix
/// them up.
struct SeparateSections : LoadedObjectInfoHelper<SeparateSections> {
  static constexpr unsigned OffsetBits = 32;

  static uint64_t getStart(const SectionRef &Section) {
    return Section.isText() ? Section.getIndex() << OffsetBits : 0;
  }
  uint64_t getSectionLoadAddress(const SectionRef &Section) const override {
    return getStart(Section);
  }
};

class SectionReader {
public:
  SectionReader(SectionRef Section, BumpPtrAllocator &Memory)
      : Section(Section), Memory(Memory), Strings(Memory) {}

  Error addFunction(const ELFSymbolRef &Symbol);
  void addRow(const DWARFDebugLine::Row &Row) { Rows.push_back(Row); }
  std::optional<LineTable::Section> finish(DWARFContext &Debug,
                                           LineTable::Identify Identify);

private:
  uint32_t findPlace(DWARFContext &Debug, SectionedAddress Address,
                     LineTable::Identify Identify);
  SmallVector<TagRange, 0> listTags() const;
  StringRef findSymbol(uint32_t Offset) const {
    auto After = Functions.upper_bound(Offset);
    return After == Functions.begin() ? "" : std::prev(After)->second.symbol;
  }
  std::string nameFunction(const jitscope_extent &Function,
                           const std::map<uint32_t, uint32_t> &PlaceFrom) const;

  SectionRef Section;
  BumpPtrAllocator &Memory;
  UniqueStringSaver Strings;
  /// By offset.
  std::map<uint32_t, jitscope_extent> Functions;
  jitscope_code Code{};
  std::vector<DWARFDebugLine::Row> Rows;
  SmallVector<jitscope_place, 0> Places;
  std::map<std::tuple<const void *, const char *, uint32_t, uint32_t>, uint32_t>
      Numbers;
};
} // namespace

Error SectionReader::addFunction(const ELFSymbolRef &Symbol) {
  StringRef Name;
  uint64_t Offset = 0;
  if (Error Failure = joinErrors(Symbol.getName().moveInto(Name),
                                 Symbol.getValue().moveInto(Offset)))
    return Failure;
  Functions.try_emplace(Offset,
                        jitscope_extent{.symbol = saveCString(Strings, Name),
                                        .offset = Offset,
                                        .size = Symbol.getSize()});
  // A weak symbol may resolve to a copy in another object.
  if (Symbol.getBinding() == ELF::STB_GLOBAL ||
      (Symbol.getBinding() == ELF::STB_WEAK && !Code.symbol)) {
    Code.symbol = saveCString(Strings, Name);
    Code.symbol_offset = Offset;
  }
  return Error::success();
}

uint32_t SectionReader::findPlace(DWARFContext &Debug, SectionedAddress Address,
                                  LineTable::Identify Identify) {
  DIInliningInfo Frames = Debug.getInliningInfoForAddress(
      Address, {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
                DINameKind::ShortName});
  uint32_t Number = 0;
  for (uint32_t I : reverse(seq(Frames.getNumberOfFrames()))) {
    const DILineInfo &Info = Frames.getFrame(I);
    SmallString<128> Path(Info.FileName);
    sys::path::remove_dots(Path);
    const char *File = saveCString(Strings, Path);
    bool IsOutermost = I + 1 == Frames.getNumberOfFrames();
    const jitscope_function *Function =
        Identify({IsOutermost ? findSymbol(uint32_t(Address.Address)) : "",
                  Info.FunctionName, File, Info.Line});
    if (!Function || !Info.Line)
      continue;
    auto [Found, IsNew] = Numbers.try_emplace(
        {Function, File, Info.Line, Number}, Places.size() + 1);
    if (IsNew)
      Places.push_back({Function, File, Info.Line, Number});
    Number = Found->second;
  }
  return Number;
}

SmallVector<TagRange, 0> SectionReader::listTags() const {
  std::map<uint32_t, uint32_t> From;
  for (const auto &[Offset, Function] : Functions)
    From[Offset] = 0;
  // Line 0 has no room for a tag, so such code stays in the loop before it.
  uint32_t Loop = 0;
  for (const DWARFDebugLine::Row &Row : Rows) {
    if (Row.Line)
      Loop =
          Row.EndSequence ? 0 : Tag::fromDiscriminator(Row.Discriminator).Loop;
    if (!Row.EndSequence)
      From[uint32_t(Row.Address.Address)] =
          Row.Line ? Row.Discriminator : Tag{.Loop = Loop}.toDiscriminator();
  }
  SmallVector<TagRange, 0> Tags;
  for (auto [Offset, Value] : From)
    if (Tags.empty() || Tags.back().Value.toDiscriminator() != Value)
      Tags.push_back({Offset, Tag::fromDiscriminator(Value)});
  return Tags;
}

std::string demangleWithoutTags(StringRef Symbol) {
  std::string Whole = demangle(Symbol);
  std::string Name;
  for (StringRef Rest = Whole; !Rest.empty();) {
    auto [Before, Tagged] = Rest.split("[abi:");
    Name += Before;
    Rest = Tagged.split(']').second;
  }
  return Name;
}

/// As the reports name it, if it has lines to tell that by.
std::string SectionReader::nameFunction(
    const jitscope_extent &Function,
    const std::map<uint32_t, uint32_t> &PlaceFrom) const {
  for (auto [Offset, Number] :
       make_range(PlaceFrom.lower_bound(Function.offset),
                  PlaceFrom.lower_bound(Function.offset + Function.size))) {
    if (!Number)
      continue;
    const jitscope_place *Outermost = &Places[Number - 1];
    while (Outermost->inlined_at)
      Outermost = &Places[Outermost->inlined_at - 1];
    return (Twine(Outermost->function->name) +
            StringRef(Outermost->function->signature))
        .str();
  }
  return demangleWithoutTags(Function.symbol);
}

std::optional<LineTable::Section>
SectionReader::finish(DWARFContext &Debug, LineTable::Identify Identify) {
  if (!Code.symbol)
    return std::nullopt;
  std::map<uint32_t, uint32_t> PlaceFrom;
  for (const DWARFDebugLine::Row &Row : Rows) {
    auto Offset = uint32_t(Row.Address.Address);
    // Line 0 marks merged or spilled code, which stays with the line before it.
    if (Row.EndSequence)
      PlaceFrom.try_emplace(Offset, 0);
    else if (Row.Line)
      PlaceFrom[Offset] = findPlace(Debug, Row.Address, Identify);
  }
  // A function without a line table must not carry on its neighbour's line.
  for (const auto &[Offset, Function] : Functions)
    PlaceFrom.try_emplace(Offset, 0);

  SmallVector<jitscope_range, 0> Ranges;
  for (auto [Offset, Place] : PlaceFrom)
    if (Ranges.empty() || Ranges.back().place != Place)
      Ranges.push_back({Offset, Place});
  Code.size = Section.getSize();
  Code.places = ArrayRef(Places).copy(Memory).data();
  Code.place_count = Places.size();
  Code.ranges = ArrayRef(Ranges).copy(Memory).data();
  Code.range_count = Ranges.size();

  SmallVector<TagRange, 0> Tags = listTags();
  LineTable::Section Result{
      {Code, ArrayRef(Tags).copy(Memory).data(), Tags.size()}};
  for (const auto &[Offset, Function] : Functions)
    Result.Functions.emplace_back(Function).name =
        saveCString(Strings, nameFunction(Function, PlaceFrom));
  return Result;
}

using SectionReaders = std::map<uint64_t, SectionReader>;

static Error addFunctions(const ELFObjectFileBase &File,
                          SectionReaders &Readers) {
  for (ELFSymbolRef Symbol : File.symbols()) {
    if (Symbol.getELFType() != ELF::STT_FUNC)
      continue;
    Expected<section_iterator> Section = Symbol.getSection();
    if (!Section)
      return Section.takeError();
    if (*Section == File.section_end())
      continue;
    if (auto Reader = Readers.find((*Section)->getIndex());
        Reader != Readers.end())
      if (Error Failure = Reader->second.addFunction(Symbol))
        return Failure;
  }
  return Error::success();
}

static void addRows(DWARFContext &Debug, SectionReaders &Readers) {
  for (const std::unique_ptr<DWARFUnit> &Unit : Debug.compile_units())
    if (const DWARFDebugLine::LineTable *Table =
            Debug.getLineTableForUnit(Unit.get()))
      for (const DWARFDebugLine::Row &Row : Table->Rows)
        if (auto Reader = Readers.find(Row.Address.Address >>
                                       SeparateSections::OffsetBits);
            Reader != Readers.end())
          Reader->second.addRow(Row);
}

Expected<std::unique_ptr<LineTable>> LineTable::read(MemoryBufferRef Object,
                                                     Identify Function) {
  Expected<std::unique_ptr<ObjectFile>> File =
      ObjectFile::createELFObjectFile(Object);
  if (!File)
    return File.takeError();

  auto Table = std::make_unique<LineTable>();
  SectionReaders Readers;
  for (SectionRef Section : (*File)->sections())
    if (Section.isText())
      Readers.try_emplace(Section.getIndex(), Section, Table->Memory);
  if (Error Failure = addFunctions(cast<ELFObjectFileBase>(**File), Readers))
    return Failure;

  // LLVM's own handlers would print on the program's standard error.
  SeparateSections Layout;
  std::unique_ptr<DWARFContext> Debug = DWARFContext::create(
      **File, DWARFContext::ProcessDebugRelocations::Process, &Layout, "",
      consumeError, consumeError);
  addRows(*Debug, Readers);
  for (auto &[Index, Reader] : Readers)
    if (std::optional<Section> Read = Reader.finish(*Debug, Function))
      Table->Sections.push_back(std::move(*Read));
  return Table;
}

} // namespace jitscope
