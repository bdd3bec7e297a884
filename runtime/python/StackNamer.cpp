//===- StackNamer.cpp - From raw frames to names and lines ----------------===//

#include "runtime/python/StackNamer.h"
#include "runtime/python/Objects.h"
#include "runtime/support/Roles.h"

namespace jitscope::runtime::python {

void StackNamer::classify(Code &New) const {
  Function &F = New.Described;
  auto IsIn = [&](std::string_view Part) {
    return F.File.find(Part) != std::string::npos;
  };
  New.IsOwn = F.File.starts_with(Known.Own) ||
              F.File.ends_with("/share/jitscope/sitecustomize.py");
  bool IsCommand =
      F.File.starts_with(Known.Commands) && !F.File.ends_with(".py");
  bool IsLibrary = New.IsOwn || IsCommand ||
                   F.File.starts_with(Known.StandardLibrary) ||
                   F.File.starts_with("<frozen ") || IsIn("/site-packages/") ||
                   IsIn("/dist-packages/");
  F.Role = IsLibrary ? LibraryRole : PythonRole;

  bool IsOfImporting = F.File.starts_with("<frozen importlib._bootstrap");
  bool IsOfLaunching = F.File == "<frozen runpy>" ||
                       F.File == Known.StandardLibrary + "runpy.py";
  bool IsOfWrapping = F.File == Known.StandardLibrary + "contextlib.py";
  if ((IsOfImporting && F.Name == "_find_and_load") ||
      (New.IsOwn && F.Name == "count_as_import"))
    New.How = Code::Imports;
  // The interpreter makes up a function without lines for some calls.
  else if (IsOfImporting || IsOfLaunching || IsOfWrapping ||
           (New.IsOwn && F.Name != "count_as_own") || F.Line == 0)
    New.How = Code::Hidden;
  else if (IsLibrary && F.Name.ends_with("_bootstrap") &&
           F.File.ends_with("/process.py"))
    New.How = Code::StartsProcess;

  if (New.IsOwn)
    F = {.Name = "jitscope", .File = Known.Own, .Role = LibraryRole};
}

StackNamer::Code *StackNamer::findCode(uintptr_t Address, MemoryCopy &Codes) {
  constexpr size_t MaxCached = 1 << 15;
  const Layout &At = Python.At;
  Code::Identity Pointers = {Codes.read(Address + At.Code.Name),
                             Codes.read(Address + At.Code.File),
                             Codes.read(Address + At.Code.LineTable),
                             Codes.read<uint32_t>(Address + At.Code.FirstLine)};
  auto [NameAt, FileAt, LinesAt, FirstLine] = Pointers;
  auto Found = AllCode.find(Address);
  // A module's code is freed once it has run. The next one's may take its
  // address, and those of its parts too.
  if (Found != AllCode.end() && Found->second.Pointers == Pointers &&
      (Codes.read<uint32_t>(Address + At.Code.Flags) & Layout::HasFastLocals ||
       readString(Python, FileAt) == Found->second.Described.File))
    return &Found->second;

  std::optional<std::string> Name = readString(Python, NameAt);
  std::optional<std::string> File = readString(Python, FileAt);
  std::optional<std::string> Lines = readBytes(Python, LinesAt);
  if (!Name || !File || !Lines)
    return nullptr;
  Code New{.Pointers = Pointers,
           .Described = {.Name = *Name, .File = *File, .Line = FirstLine},
           .Lines = LineTable(*Lines, FirstLine, At.MinorVersion)};
  classify(New);
  if (AllCode.size() >= MaxCached)
    AllCode.clear();
  return &(AllCode[Address] = std::move(New));
}

std::optional<uint32_t> StackNamer::intern(const Function &Described) {
  // Generated Python could otherwise take the room that jitted code needs.
  if (Shared.Frames.isFull())
    return std::nullopt;
  return Shared.Functions.intern(Described);
}

std::optional<uint32_t> StackNamer::findImport(const RawFrame &F,
                                               MemoryCopy &Frames) {
  uintptr_t NameAt =
      Frames.read(F.Address + Python.At.Frame.FirstLocal) & ~uintptr_t(3);
  std::string Name = readString(Python, NameAt).value_or("?");
  if (auto Found = AllImports.find(Name); Found != AllImports.end())
    return Found->second;
  std::optional<uint32_t> Index = intern({.Name = Name, .Role = ImportRole});
  if (Index)
    AllImports[Name] = *Index;
  return Index;
}

uint32_t StackNamer::name(const RawStack &Stack, MemoryCopy &Frames,
                          MemoryCopy &Codes, bool IsSite) {
  uint32_t Named = NoFrame;
  uint32_t InnermostLine = 0;
  for (const RawFrame &F : Stack) {
    Code *Running = findCode(F.Code, Codes);
    if (!Running)
      break;
    // Time that is all jitscope's, as at the start of a run, is shown as that.
    bool IsAllOurs = Running->IsOwn && Named == NoFrame;
    if (Running->How == Code::Hidden && !IsAllOurs)
      continue;
    if (Running->How == Code::StartsProcess)
      Named = NoFrame;

    bool IsImport = Running->How == Code::Imports;
    if (!IsImport && !Running->Index)
      Running->Index = intern(Running->Described);
    std::optional<uint32_t> Index =
        IsImport ? findImport(F, Frames) : Running->Index;
    if (!Index)
      return Named;
    InnermostLine =
        IsImport || Running->IsOwn ? 0 : Running->Lines.find(F.Instruction);
    uint32_t Entered = Shared.Frames.enter(
        Named, *Index,
        Running->Described.Role == PythonRole ? InnermostLine : 0);
    if (Entered == NoFrame)
      return Named;
    Named = Entered;
  }
  if (!IsSite || Named == NoFrame)
    return Named;
  Frame Innermost = Shared.Frames.getAll()[Named];
  uint32_t WithLine =
      Shared.Frames.enter(Innermost.Parent, Innermost.Function, InnermostLine);
  return WithLine == NoFrame ? Named : WithLine;
}

} // namespace jitscope::runtime::python
