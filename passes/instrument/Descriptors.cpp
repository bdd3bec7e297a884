//===- Descriptors.cpp - Constants that describe functions ----------------===//

#include "instrument/Descriptors.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

Constant *DescriptorBuilder::getString(StringRef Text) {
  if (Text.empty())
    return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
  Constant *&Known = Strings[Text];
  if (!Known)
    Known = createDescriptor(
        M, ConstantDataArray::getString(M.getContext(), Text), "string");
  return Known;
}

Constant *DescriptorBuilder::getDescriptor(StringRef Symbol,
                                           const Description &Described,
                                           StringRef SkipReason) {
  static_assert(offsetof(jitscope_function, name) == 8 &&
                    offsetof(jitscope_function, skipped) == 40 &&
                    offsetof(jitscope_function, role) == 52 &&
                    sizeof(jitscope_function) == 56,
                "the fields below must follow probes.h");
  IRBuilder<> Builder(M.getContext());
  return ConstantStruct::getAnon(
      {Builder.getInt64(Described.getId()), getString(Described.Name),
       getString(Described.Signature), getString(Symbol),
       getString(Described.File), getString(SkipReason),
       Builder.getInt32(Described.Line), Builder.getInt32(Described.Role)});
}

Constant *DescriptorBuilder::getArray(ArrayRef<Constant *> Elements,
                                      StringRef Name) {
  if (Elements.empty())
    return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
  auto *Type = ArrayType::get(Elements.front()->getType(), Elements.size());
  return createDescriptor(M, ConstantArray::get(Type, Elements), Name);
}

GlobalVariable *DescriptorBuilder::addProbed(const Function &F,
                                             const Description &Described,
                                             StringRef Caveat) {
  // Not in F's comdat: an inlined copy of the probe may outlive that.
  return createDescriptor(M, getDescriptor(F.getName(), Described, Caveat),
                          "function");
}

GlobalVariable *DescriptorBuilder::addSmall(StringRef Symbol,
                                            const Description &Described) {
  return createDescriptor(M, getDescriptor(Symbol, Described, ""), "function");
}

GlobalVariable *DescriptorBuilder::addBlocks(Constant *Function,
                                             const BlockList &Blocks) {
  static_assert(offsetof(jitscope_block, line) == 16 &&
                    offsetof(jitscope_blocks, count) == 24,
                "the fields below must follow probes.h");
  IRBuilder<> Builder(M.getContext());
  SmallVector<Constant *> Entries;
  for (const BlockList::Entry &Block : Blocks.Entries)
    Entries.push_back(
        ConstantStruct::getAnon({getString(Block.Name), getString(Block.File),
                                 Builder.getInt64(Block.Line)}));
  return createDescriptor(
      M,
      ConstantStruct::getAnon({Builder.getInt64(Blocks.Id), Function,
                               getArray(Entries, "block_list"),
                               Builder.getInt64(Entries.size())}),
      "blocks");
}

GlobalVariable *DescriptorBuilder::getGilWait() {
  if (!GilWait) {
    Description Wait{.Name = "waiting for the GIL",
                     .Role = JITSCOPE_ROLE_GIL_WAIT};
    GilWait = createDescriptor(M, getDescriptor("", Wait, ""), "gil_wait");
  }
  return GilWait;
}

void DescriptorBuilder::addSkipped(const Function &F,
                                   const Description &Described,
                                   StringRef Reason) {
  Skipped.push_back(getDescriptor(F.getName(), Described, Reason));
}

void DescriptorBuilder::emitConstructor() {
  IRBuilder<> Builder(M.getContext());
  Function *Constructor = Function::Create(
      FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, RuntimePrefix + "constructor", M);
  Constructor->setDoesNotThrow();
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Constructor));
  createProbeCall(
      Builder, Probe::ModuleLoaded,
      {getArray(Skipped, "skipped"), Builder.getInt64(Skipped.size())});
  Builder.CreateRetVoid();
  // Before the program's own constructors, which may be probed.
  appendToGlobalCtors(M, Constructor, /*Priority=*/1);
}

} // namespace jitscope
