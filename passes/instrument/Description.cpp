//===- Description.cpp - A function as its author knows it ----------------===//

#include "instrument/Description.h"
#include "support/Attributes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <cstdlib>

using namespace llvm;

namespace jitscope {

static constexpr std::pair<jitscope_role, StringLiteral> WrapperNames[] = {
    {JITSCOPE_ROLE_ENTRY, "entry"},
    {JITSCOPE_ROLE_LOOP, "loop"},
    {JITSCOPE_ROLE_LAUNCHER, "launcher"}};

static std::string formatParameterTypes(const Function &F) {
  std::string Text;
  raw_string_ostream OS(Text);
  ListSeparator Separator;
  OS << '(';
  for (const Argument &Parameter : F.args())
    OS << Separator << *Parameter.getType();
  if (F.isVarArg())
    OS << Separator << "...";
  OS << ')';
  return Text;
}

static std::string takeMallocedText(char *Text) {
  std::string Copy = Text ? Text : "";
  std::free(Text);
  return Copy;
}

/// ORC's lazy layer exports a local function f as __orc_lcl.f.N.
static bool undoPromotion(StringRef &Symbol) {
  if (!Symbol.consume_front("__orc_lcl."))
    return false;
  Symbol = Symbol.rsplit('.').first;
  return true;
}

/// Some variants of a constructor or destructor call another, which would then
/// count twice.
static StringRef getVariantSuffix(const Module &M, StringRef Mangled) {
  if (Mangled.ends_with("D0Ev"))
    return ".deleting";
  for (auto [Complete, Base] :
       {std::pair("C1E", "C2E"), std::pair("D1E", "D2E")})
    if (auto [Before, After] = Mangled.rsplit(Complete);
        !After.empty() && M.getFunction((Before + Base + After).str()))
      return ".complete";
  return "";
}

static void readSymbol(const Function &F, Description &Result) {
  StringRef Symbol = GlobalValue::dropLLVMManglingEscape(F.getName());
  // Local functions of different files may share a name.
  if (undoPromotion(Symbol) || F.hasLocalLinkage())
    Result.File = F.getParent()->getSourceFileName();

  // The optimiser's copies and pieces, such as f.cold, keep their suffixes.
  StringRef Suffix = Symbol.substr(Symbol.find('.'));
  std::string Mangled = Symbol.drop_back(Suffix.size()).str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isFunction()) {
    Result.Name = Symbol.empty() ? "(unnamed)" : demangle(Symbol);
    Result.Signature = formatParameterTypes(F);
    return;
  }
  Result.Name = takeMallocedText(Demangler.getFunctionName(nullptr, nullptr));
  if (Demangler.isCtorOrDtor())
    Result.Name += getVariantSuffix(*F.getParent(), Mangled);
  Result.Name += Suffix;
  Result.Signature =
      takeMallocedText(Demangler.getFunctionParameters(nullptr, nullptr));
  // Overloads may differ in nothing else.
  if (Demangler.hasFunctionQualifiers())
    Result.Signature += StringRef(demangle(Mangled)).rsplit(')').second;
}

std::string getSourcePath(const DIScope &Scope) {
  SmallString<128> Path = Scope.getFilename();
  if (!sys::path::is_absolute(Path)) {
    Path = Scope.getDirectory();
    sys::path::append(Path, Scope.getFilename());
  }
  sys::path::remove_dots(Path);
  return Path.str().str();
}

static void readAttributes(const Function &F, Description &Result) {
  for (auto [Kind, Field] : {std::pair(attribute::Name, &Result.Name),
                             std::pair(attribute::Signature, &Result.Signature),
                             std::pair(attribute::File, &Result.File)})
    if (F.hasFnAttribute(Kind))
      *Field = F.getFnAttribute(Kind).getValueAsString();
  to_integer(F.getFnAttribute(attribute::Line).getValueAsString(), Result.Line,
             10);
  for (auto [Role, Name] : WrapperNames)
    if (F.getFnAttribute(attribute::Wrapper).getValueAsString() == Name)
      Result.Role = Role;
}

Description Description::of(const Function &F) {
  Description Result;
  readSymbol(F, Result);
  if (const DISubprogram *Scope = F.getSubprogram()) {
    Result.File = getSourcePath(*Scope);
    Result.Line = Scope->getLine();
  }
  readAttributes(F, Result);
  return Result;
}

Description Description::ofInlined(const DISubprogram &Scope) {
  Description Result{.Name = Scope.getName().str(),
                     .File = getSourcePath(Scope),
                     .Line = Scope.getLine()};
  std::string Mangled = Scope.getLinkageName().str();
  if (ItaniumPartialDemangler Demangler;
      !Demangler.partialDemangle(Mangled.c_str()) && Demangler.isFunction())
    Result.Name = takeMallocedText(Demangler.getFunctionName(nullptr, nullptr));
  return Result;
}

jitscope_function Description::toDescriptor() const {
  return {.name = Name.c_str(),
          .signature = Signature.c_str(),
          .file = File.c_str(),
          .line = Line,
          .role = Role};
}

void Description::attachTo(Function &F) const {
  F.addFnAttr(attribute::Name, Name);
  F.addFnAttr(attribute::Signature, Signature);
  F.addFnAttr(attribute::File, File);
  F.addFnAttr(attribute::Line, utostr(Line));
  for (auto [WrapperRole, WrapperName] : WrapperNames)
    if (Role == WrapperRole)
      F.addFnAttr(attribute::Wrapper, WrapperName);
}

uint64_t Description::getId() const {
  if (Role == JITSCOPE_ROLE_GIL_WAIT)
    return Role;
  std::string Key =
      join_items('\0', Name, Signature, File, utostr(Line), utostr(Role));
  // The runtime keeps 0 for nodes that no probe may match.
  return std::max<uint64_t>(xxh3_64bits(Key), 1);
}

} // namespace jitscope
