//===- ModuleLines.cpp - Telling the runtime of one module's lines --------===//

#include "ModuleLines.h"
#include "explain/Explainer.h"
#include "runtime/abi/host.h"
#include "schema/Message.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::orc;

namespace jitscope {

ModuleLines::Known &ModuleLines::add(Description Described,
                                     const char *Skipped) {
  Known &Added = Functions.emplace_back(Known{std::move(Described)});
  Added.Descriptor = Added.Described.toDescriptor();
  Added.Descriptor.skipped = Skipped;
  return Added;
}

ModuleLines::ModuleLines(const Module &M, const InstrumentOptions &Options)
    : IsForPerf(Options.WritePerfFiles) {
  if (raw_string_ostream Copy(Bitcode);
      Options.Explain && !M.debug_compile_units().empty())
    WriteBitcodeToFile(M, Copy);

  DenseMap<const DISubprogram *, Known *> Emitted;
  for (const Function &F : M)
    if (!F.isDeclaration() && F.getSubprogram())
      Emitted[F.getSubprogram()] = BySymbol[F.getName()] =
          &add(Description::of(F));

  DebugInfoFinder Finder;
  Finder.processModule(M);
  for (const DISubprogram *Scope : Finder.subprograms()) {
    if (!Scope->isDefinition())
      continue;
    Known *Function = Emitted.lookup(Scope);
    ByName[Scope->getName()].push_back(
        Function ? Function : &add(Description::ofInlined(*Scope), "inlined"));
  }
}

const jitscope_function *ModuleLines::identify(const Frame &Found) {
  Known *Best = BySymbol.lookup(Found.Symbol);
  auto Namesakes = ByName.find(Found.Name);
  // Of those with its name, the one that starts last before the line.
  if (!Best && Namesakes != ByName.end())
    for (Known *Each : Namesakes->second)
      if (Each->Described.File == Found.File &&
          Each->Described.Line <= Found.Line &&
          (!Best || Each->Described.Line > Best->Described.Line))
        Best = Each;
  if (!Best)
    return nullptr;
  if (Best->Described.File == Found.File)
    Best->LastLine = std::max(Best->LastLine, Found.Line);
  return &Best->Descriptor;
}

namespace {
struct SourceFile {
  explicit SourceFile(StringRef Path) {
    // Reading a pipe or a device might never end.
    if (sys::fs::is_regular_file(Path))
      if (auto Read = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false,
                                            /*IsVolatile=*/true)) {
        Contents = std::move(*Read);
        Contents->getBuffer().split(Lines, '\n');
      }
  }

  std::unique_ptr<MemoryBuffer> Contents;
  SmallVector<StringRef, 0> Lines;
};
} // namespace

void ModuleLines::addSources() const {
  StringMap<SourceFile> Files;
  for (const Known &F : Functions) {
    if (!F.Described.Line || F.LastLine < F.Described.Line)
      continue;
    ArrayRef Lines = Files.try_emplace(F.Described.File, F.Described.File)
                         .first->second.Lines;
    if (F.LastLine > Lines.size())
      continue;
    std::string Text(Lines[F.Described.Line - 1].begin(),
                     Lines[F.LastLine - 1].end());
    jitscope_add_source(&F.Descriptor, Text.c_str(), nullptr, 0);
  }
}

void ModuleLines::read(MemoryBufferRef Object) {
  // If we cannot read it then neither can the linker, which will say why.
  consumeError(LineTable::read(Object, [&](const Frame &Found) {
                 return identify(Found);
               }).moveInto(Table));
  addSources();
  if (Table && !Bitcode.empty())
    explain(Object);
}

/// Nothing calls us before a profile is written, so this cannot wait to see
/// which functions are hot. The runtime writes only those.
void ModuleLines::explain(MemoryBufferRef Object) {
  std::string Taken = std::move(Bitcode);
  std::optional<std::unique_ptr<Explainer>> Explaining =
      expectedToStdOptional(Explainer::create({Taken, ""}, Object));
  if (!Explaining)
    return;
  for (const LineTable::Section &Section : Table->getSections())
    for (const jitscope_extent &Function : Section.Functions)
      Explanations[&Function] =
          (*Explaining)->explain(Section, Function, [&](const Frame &Found) {
            return identify(Found);
          });
}

void ModuleLines::addToRuntime(const LineTable::Section &Linked,
                               uint64_t Address) const {
  __jitscope_add_tagged_code(&Linked, Address,
                             /*ByInstruction=*/!Explanations.empty());
  for (const jitscope_extent &Function : Linked.Functions)
    if (auto Found = Explanations.find(&Function); Found != Explanations.end())
      __jitscope_explain_code(Address - Linked.Code.symbol_offset +
                                  Function.offset,
                              Function.size, Found->second.c_str());
}

static void addToPerf(const LineTable::Section &Linked, uint64_t Address,
                      ExecutionSession &Session) {
  static std::once_flag Reported;
  // The analyzer believes that reportError destroys its argument twice.
  // NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete)
  for (const jitscope_extent &Function : Linked.Functions)
    if (int Failure = jitscope_add_to_perf(&Linked.Code, Address, &Function))
      std::call_once(Reported, [&] {
        Session.reportError(createStringError(
            "jitscope: " +
            Message(Code::NoPerfFiles, {std::strerror(Failure)}).putInWords()));
      });
  // NOLINTEND(clang-analyzer-cplusplus.NewDelete)
}

void ModuleLines::addWhenLinked(const std::shared_ptr<ModuleLines> &Lines,
                                JITDylib &Target) {
  if (!Lines || !Lines->Table)
    return;
  ExecutionSession &Session = Target.getExecutionSession();
  for (const LineTable::Section &Linked : Lines->Table->getSections()) {
    // This keeps Lines, and so Linked, alive.
    auto Add = [Lines, &Linked, &Session](Expected<SymbolMap> Found) {
      if (!Found || Found->empty()) {
        consumeError(Found.takeError());
        return;
      }
      uint64_t Address = Found->begin()->second.getAddress().getValue();
      Lines->addToRuntime(Linked, Address);
      if (Lines->IsForPerf)
        addToPerf(Linked, Address, Session);
    };
    // perf takes a copy of the instructions, so they have to be in place.
    Session.lookup(
        LookupKind::Static,
        makeJITDylibSearchOrder({&Target},
                                JITDylibLookupFlags::MatchAllSymbols),
        SymbolLookupSet(Session.intern(Linked.Code.symbol),
                        SymbolLookupFlags::WeaklyReferencedSymbol),
        Lines->IsForPerf ? SymbolState::Ready : SymbolState::Resolved,
        std::move(Add), NoDependenciesToRegister);
  }
}

} // namespace jitscope
