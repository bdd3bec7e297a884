//===- Disassembly.cpp - A function's instructions, as text ---------------===//

#include "explain/Disassembly.h"
#include "lines/LineTable.h"

#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <mutex>

using namespace llvm;

namespace jitscope {

using namespace llvm::object;

using Disassembler = std::unique_ptr<void, void (*)(LLVMDisasmContextRef)>;

static Disassembler createDisassembler(const Triple &Target) {
  // InitializeNativeTarget would link the whole code generator in.
  static std::once_flag Registered;
  std::call_once(Registered, [] {
    LLVM_NATIVE_TARGETINFO();
    LLVM_NATIVE_TARGETMC();
    LLVM_NATIVE_DISASSEMBLER();
  });
  return {LLVMCreateDisasmCPUFeatures(Target.str().c_str(), "",
                                      Target.isAArch64() ? "+all" : "", nullptr,
                                      0, nullptr, nullptr),
          LLVMDisasmDispose};
}

/// By offset in \p Code, the symbols whose addresses the linker will fill in.
static std::map<uint64_t, StringRef>
findReferences(const ELFObjectFileBase &Object, const SectionRef &Code) {
  std::map<uint64_t, StringRef> References;
  for (const SectionRef &Table : Object.sections())
    if (expectedToStdOptional(Table.getRelocatedSection()) ==
        section_iterator(Code))
      for (const RelocationRef &Each : Table.relocations())
        if (Each.getSymbol() != Object.symbol_end())
          if (StringRef Name =
                  expectedToStdOptional(Each.getSymbol()->getName())
                      .value_or("");
              !Name.empty() && Name.front() != '.')
            References[Each.getOffset()] = Name;
  return References;
}

/// LLVM prints the distance of an x86 jump, and a reader wants to know where it
/// leads.
static std::string showJumpTarget(StringRef Text, uint64_t NextOffset) {
  auto [Mnemonic, Operand] = Text.split(' ');
  int64_t Distance = 0;
  if (Mnemonic.starts_with("j") && to_integer(Operand, Distance, 10))
    return formatv("{0} {1:x}", Mnemonic, NextOffset + Distance);
  return Text.str();
}

static std::vector<MachineInstruction> decode(const ELFObjectFileBase &Object,
                                              const SectionRef &Section,
                                              uint64_t Start, uint64_t Size) {
  Disassembler Decoder = createDisassembler(Object.makeTriple());
  StringRef Contents = expectedToStdOptional(Section.getContents())
                           .value_or("")
                           .substr(Start, Size);
  std::vector<uint8_t> Bytes(Contents.bytes_begin(), Contents.bytes_end());
  std::map<uint64_t, StringRef> References = findReferences(Object, Section);

  std::vector<MachineInstruction> Instructions;
  for (uint64_t Offset = 0, Next = 0; Decoder && Offset < Bytes.size();
       Offset = Next) {
    char Printed[256] = "(unknown)";
    Next = Offset + std::max<size_t>(
                        1, LLVMDisasmInstruction(Decoder.get(), &Bytes[Offset],
                                                 Bytes.size() - Offset, Offset,
                                                 Printed, sizeof(Printed)));
    SmallVector<StringRef> Words;
    SplitString(Printed, Words);
    std::string Text = join(Words, " ");
    if (auto Found = References.lower_bound(Start + Offset);
        Found != References.end() && Found->first < Start + Next)
      Text += " <" + demangleWithoutTags(Found->second) + ">";
    else
      Text = showJumpTarget(Text, Next);
    Instructions.push_back({Offset, std::move(Text)});
  }
  return Instructions;
}

std::vector<MachineInstruction> disassemble(const ELFObjectFileBase &Object,
                                            StringRef Symbol) {
  for (ELFSymbolRef Each : Object.symbols()) {
    if (expectedToStdOptional(Each.getName()) != Symbol)
      continue;
    section_iterator Section =
        expectedToStdOptional(Each.getSection()).value_or(Object.section_end());
    if (std::optional<uint64_t> Start = expectedToStdOptional(Each.getValue());
        Start && Section != Object.section_end())
      return decode(Object, *Section, *Start, Each.getSize());
  }
  return {};
}

} // namespace jitscope
