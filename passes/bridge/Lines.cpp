//===- Lines.cpp - The line tables of bridge.h ----------------------------===//

#include "explain/Explainer.h"
#include "host.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace jitscope;

struct jitscope_lines {
  const jitscope_function *identify(const Frame &Found);

  BumpPtrAllocator Memory;
  /// By the subprogram's name.
  StringMap<jitscope_function> Functions;
  std::unique_ptr<LineTable> Table;
  std::unique_ptr<Explainer> Explaining;
  std::string Message;
  std::string Records;
};

const jitscope_function *jitscope_lines::identify(const Frame &Found) {
  SmallVector<StringRef, 4> Parts;
  Found.Name.split(Parts, JITSCOPE_LABEL_SEPARATOR);
  uint32_t Line = 0;
  if (Parts.size() != 4 || !to_integer(Parts[3], Line, 10))
    return nullptr;
  auto [Known, IsNew] = Functions.try_emplace(Found.Name);
  if (StringSaver Strings(Memory); IsNew)
    Known->second = {.name = saveCString(Strings, Parts[0]),
                     .signature = saveCString(Strings, Parts[1]),
                     .file = saveCString(Strings, Parts[2]),
                     .line = Line};
  return &Known->second;
}

jitscope_lines *jitscope_bridge_read_lines(const void *Object, size_t Size) {
  auto *Lines = new jitscope_lines;
  MemoryBufferRef Buffer({static_cast<const char *>(Object), Size}, "");
  if (Error Failure = LineTable::read(Buffer, [&](const Frame &Found) {
                        return Lines->identify(Found);
                      }).moveInto(Lines->Table))
    Lines->Message = "cannot read the object: " + toString(std::move(Failure));
  return Lines;
}

const char *jitscope_bridge_lines_error(const jitscope_lines *Lines) {
  return Lines->Message.empty() ? nullptr : Lines->Message.c_str();
}

const jitscope_code *jitscope_bridge_get_code(const jitscope_lines *Lines,
                                              size_t Index) {
  if (!Lines->Table || Index >= Lines->Table->getSections().size())
    return nullptr;
  return &Lines->Table->getSections()[Index].Code;
}

const jitscope_extent *jitscope_bridge_get_extent(const jitscope_lines *Lines,
                                                  size_t Section,
                                                  size_t Index) {
  if (!jitscope_bridge_get_code(Lines, Section))
    return nullptr;
  const auto &Functions = Lines->Table->getSections()[Section].Functions;
  return Index < Functions.size() ? &Functions[Index] : nullptr;
}

const char *__jitscope_bridge_explain(jitscope_lines *Lines,
                                      const char *Bitcode, size_t BitcodeSize,
                                      const char *Object, size_t ObjectSize,
                                      const char *Symbol) {
  if (!Lines->Explaining && Lines->Message.empty())
    if (Error Failure = Explainer::create({{Bitcode, BitcodeSize}, ""},
                                          {{Object, ObjectSize}, ""})
                            .moveInto(Lines->Explaining))
      Lines->Message = toString(std::move(Failure));
  if (!Lines->Explaining)
    return nullptr;
  Lines->Records.clear();
  for (const LineTable::Section &Section : Lines->Table->getSections())
    for (const jitscope_extent &Function : Section.Functions)
      if (StringRef(Function.symbol) == Symbol)
        Lines->Records = Lines->Explaining->explain(
            Section, Function,
            [&](const Frame &Found) { return Lines->identify(Found); });
  return Lines->Records.c_str();
}

void jitscope_bridge_dispose_lines(jitscope_lines *Lines) { delete Lines; }
