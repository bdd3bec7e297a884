//===- ProbeCalls.cpp - The runtime's entry points, in IR -----------------===//

#include "support/ProbeCalls.h"
#include "jitscope/regions.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitscope {

template <typename T> static Type *toIR(LLVMContext &Context) {
  if constexpr (std::is_void_v<T>)
    return Type::getVoidTy(Context);
  else if constexpr (std::is_pointer_v<T>)
    return PointerType::getUnqual(Context);
  else
    return Type::getScalarTy<T>(Context);
}

namespace {
template <typename T> struct FunctionTypeOf;
template <typename Result, typename... Parameters>
struct FunctionTypeOf<Result(Parameters...) noexcept> {
  static FunctionType *get(LLVMContext &Context) {
    return FunctionType::get(toIR<Result>(Context),
                             ArrayRef<Type *>{toIR<Parameters>(Context)...},
                             /*isVarArg=*/false);
  }
};

struct Declaration {
  StringLiteral Name;
  FunctionType *(*GetType)(LLVMContext &);
};
} // namespace

static const Declaration &getDeclaration(Probe Kind) {
  // In the order of the enum. The types come from probes.h itself.
#define DECLARATION(Name)                                                      \
  {                                                                            \
    #Name, FunctionTypeOf<decltype(Name)>::get                                 \
  }
  static constexpr Declaration Declarations[] = {
      DECLARATION(__jitscope_enter),
      DECLARATION(__jitscope_exit),
      DECLARATION(__jitscope_counters),
      DECLARATION(__jitscope_count),
      DECLARATION(__jitscope_add_calls),
      DECLARATION(__jitscope_allocate),
      DECLARATION(__jitscope_launch_begin),
      DECLARATION(__jitscope_launch_end),
      DECLARATION(__jitscope_chunk_begin),
      DECLARATION(__jitscope_chunk_end),
      DECLARATION(__jitscope_is_reentered),
      DECLARATION(__jitscope_resume),
      DECLARATION(__jitscope_exit_all),
      DECLARATION(jitscope_save_position),
      DECLARATION(jitscope_restore_position),
      DECLARATION(jitscope_region_begin),
      DECLARATION(jitscope_region_end),
      DECLARATION(__jitscope_enter_slow),
      DECLARATION(__jitscope_exit_slow),
      DECLARATION(__jitscope_counters_slow),
      DECLARATION(__jitscope_tally_slow),
      DECLARATION(__jitscope_module_loaded)};
#undef DECLARATION
  return Declarations[size_t(Kind)];
}

/// Whether it may be called often, in code that is still to be optimised.
static bool isOpaque(Probe Kind) { return Kind <= Probe::Allocate; }

static FunctionCallee declare(Module &M, Probe Kind) {
  LLVMContext &Context = M.getContext();
  AttrBuilder Attributes(Context);
  Attributes.addAttribute(Attribute::NoUnwind)
      .addAttribute(Attribute::WillReturn);
  // Until it is lowered, a probe touches nothing that the program can see, and
  // must not stop loads from being hoisted across it. Descriptors are constant,
  // and only probes ever hold the address of a counter.
  if (isOpaque(Kind))
    Attributes.addMemoryAttr(MemoryEffects::inaccessibleMemOnly());
  return M.getOrInsertFunction(
      getDeclaration(Kind).Name, getDeclaration(Kind).GetType(Context),
      AttributeList::get(Context, AttributeList::FunctionIndex, Attributes));
}

CallInst *createProbeCall(IRBuilderBase &Builder, Probe Kind,
                          ArrayRef<Value *> Arguments) {
  Function &Caller = *Builder.GetInsertBlock()->getParent();
  LLVMContext &Context = Caller.getContext();
  CallInst *Call =
      Builder.CreateCall(declare(*Caller.getParent(), Kind), Arguments);
  if (DISubprogram *Scope = Caller.getSubprogram();
      Scope && !Call->getDebugLoc())
    Call->setDebugLoc(DILocation::get(Context, 0, 0, Scope));
  if (Caller.hasFnAttribute(Attribute::StrictFP))
    Call->addFnAttr(Attribute::StrictFP);
  // A JIT that links this code into a caller must inline it as it would have.
  Call->addFnAttr(Attribute::get(Context, "call-inline-cost", "0"));
  return Call;
}

bool isProbeCall(const Value &V, Probe Kind) {
  const auto *Call = dyn_cast<CallInst>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == getDeclaration(Kind).Name &&
         Callee->getFunctionType() ==
             getDeclaration(Kind).GetType(V.getContext());
}

std::optional<Probe> getProbeKind(const Value &V) {
  for (unsigned Kind = 0; Kind <= unsigned(Probe::ModuleLoaded); ++Kind)
    if (isProbeCall(V, Probe(Kind)))
      return Probe(Kind);
  return std::nullopt;
}

SmallVector<CallInst *> findProbeCalls(Module &M, Probe Kind) {
  SmallVector<CallInst *> Calls;
  if (Function *Callee = M.getFunction(getDeclaration(Kind).Name))
    for (User *U : Callee->users())
      if (isProbeCall(*U, Kind))
        Calls.push_back(cast<CallInst>(U));
  return Calls;
}

ConstantInt *readField(Value *Descriptor, size_t Offset, Type *Read) {
  auto *Global = dyn_cast<GlobalVariable>(Descriptor);
  if (!Global)
    return nullptr;
  return dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConstPtr(
      Global, Read, APInt(64, Offset), Global->getDataLayout()));
}

GlobalVariable *createDescriptor(Module &M, Constant *Value, StringRef Name) {
  auto *Global = new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Value,
                                    RuntimePrefix + Name);
  Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Global->setAlignment(Align(isa<ConstantDataArray>(Value) ? 1 : 8));
  return Global;
}

void eraseProbeIfUnused(Module &M, Probe Kind) {
  if (Function *Callee = M.getFunction(getDeclaration(Kind).Name);
      Callee && Callee->isDeclaration() && Callee->use_empty())
    Callee->eraseFromParent();
}

} // namespace jitscope
