//===- LineTable.cpp - An object file's source lines ----------------------===//

#include "lines/LineTable.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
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
  std::optional<jitscope_code> finish(DWARFContext &Debug,
                                      LineTable::Identify Identify);

private:
  uint32_t findPlace(DWARFContext &Debug, SectionedAddress Address,
                     LineTable::Identify Identify);
  StringRef findSymbol(uint32_t Offset) const {
    auto After = Functions.upper_bound(Offset);
    return After == Functions.begin() ? "" : std::prev(After)->second;
  }

  SectionRef Section;
  BumpPtrAllocator &Memory;
  UniqueStringSaver Strings;
  std::map<uint32_t, StringRef> Functions;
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
  Functions.try_emplace(Offset, Name);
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

std::optional<jitscope_code>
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
  for (const auto &[Offset, Name] : Functions)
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
  return Code;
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
    if (std::optional<jitscope_code> Code = Reader.finish(*Debug, Function))
      Table->Sections.push_back(*Code);
  return Table;
}

} // namespace jitscope
