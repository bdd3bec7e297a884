//===- Descriptors.cpp - Constants that describe functions ----------------===//

#include "instrument/Descriptors.h"
#include "support/ProbeCalls.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

GlobalVariable *DescriptorBuilder::createGlobal(Constant *Value,
                                                StringRef Name) {
  auto *Global = new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Value,
                                    RuntimePrefix + Name);
  Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Global;
}

Constant *DescriptorBuilder::getString(StringRef Text) {
  if (Text.empty())
    return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
  Constant *&Known = Strings[Text];
  if (!Known) {
    GlobalVariable *Global = createGlobal(
        ConstantDataArray::getString(M.getContext(), Text), "string");
    Global->setAlignment(Align(1));
    Known = Global;
  }
  return Known;
}

Constant *DescriptorBuilder::getDescriptor(const Function &F,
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
       getString(Described.Signature), getString(F.getName()),
       getString(Described.File), getString(SkipReason),
       Builder.getInt32(Described.Line), Builder.getInt32(Described.Role)});
}

GlobalVariable *DescriptorBuilder::addProbed(const Function &F,
                                             const Description &Described) {
  // Not in F's comdat: an inlined copy of the probe may outlive that.
  GlobalVariable *Descriptor =
      createGlobal(getDescriptor(F, Described, ""), "function");
  Descriptor->setAlignment(Align(alignof(jitscope_function)));
  return Descriptor;
}

void DescriptorBuilder::addSkipped(const Function &F,
                                   const Description &Described,
                                   StringRef Reason) {
  Skipped.push_back(getDescriptor(F, Described, Reason));
}

void DescriptorBuilder::emitConstructor() {
  IRBuilder<> Builder(M.getContext());
  Constant *Table = ConstantPointerNull::get(Builder.getPtrTy());
  if (!Skipped.empty()) {
    auto *Type = ArrayType::get(Skipped.front()->getType(), Skipped.size());
    GlobalVariable *Global =
        createGlobal(ConstantArray::get(Type, Skipped), "skipped");
    Global->setAlignment(Align(alignof(jitscope_function)));
    Table = Global;
  }

  Function *Constructor = Function::Create(
      FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, RuntimePrefix + "constructor", M);
  Constructor->setDoesNotThrow();
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Constructor));
  createProbeCall(Builder, Probe::ModuleLoaded,
                  {Table, Builder.getInt64(Skipped.size())});
  Builder.CreateRetVoid();
  // Before the program's own constructors, which may be probed.
  appendToGlobalCtors(M, Constructor, /*Priority=*/1);
}

} // namespace jitscope
