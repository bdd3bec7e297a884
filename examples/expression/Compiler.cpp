//===- Compiler.cpp - From expressions to IR ------------------------------===//

// NOLINTBEGIN(misc-no-recursion): expressions nest.

#include "Compiler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

static bool isFloat(Value *V) { return V->getType()->isDoubleTy(); }

static Value *convert(IRBuilder<> &Builder, Value *V, bool ToFloat) {
  if (isFloat(V) == ToFloat)
    return V;
  return ToFloat ? Builder.CreateSIToFP(V, Builder.getDoubleTy())
                 : Builder.CreateFPToSI(V, Builder.getInt64Ty());
}

static std::string formatSignature(ArrayRef<bool> IsFloat) {
  auto GetName = [](bool Float) { return StringRef(Float ? "float" : "int"); };
  return "(" + join(map_range(IsFloat, GetName), ", ") + ")";
}

static Function *declare(Module &M, StringRef Name, ArrayRef<bool> IsFloat) {
  auto GetType = [&](bool Float) -> Type * {
    return Float ? Type::getDoubleTy(M.getContext())
                 : Type::getInt64Ty(M.getContext());
  };
  auto *Signature =
      FunctionType::get(GetType(is_contained(IsFloat, true)),
                        to_vector(map_range(IsFloat, GetType)), false);
  return cast<Function>(
      M.getOrInsertFunction(Name.str() + formatSignature(IsFloat), Signature)
          .getCallee());
}

/// Returns null if \p Name is not an operator.
static Value *emitOperator(IRBuilder<> &Builder, StringRef Name, Value *A,
                           Value *B) {
  size_t Index = StringRef("+-*/<").find(Name);
  if (Name.size() != 1 || Index == StringRef::npos)
    return nullptr;
  bool Float = isFloat(A) || isFloat(B);
  A = convert(Builder, A, Float);
  B = convert(Builder, B, Float);
  if (Name == "<")
    return Builder.CreateZExt(
        Builder.CreateCmp(Float ? CmpInst::FCMP_OLT : CmpInst::ICMP_SLT, A, B),
        Builder.getInt64Ty());
  using I = Instruction;
  constexpr I::BinaryOps OnInts[] = {I::Add, I::Sub, I::Mul, I::SDiv};
  constexpr I::BinaryOps OnFloats[] = {I::FAdd, I::FSub, I::FMul, I::FDiv};
  return Builder.CreateBinOp((Float ? OnFloats : OnInts)[Index], A, B);
}

Value *Compiler::emit(Unit &U, const Expression &E) {
  if (E.Items.empty()) {
    if (int64_t Integer = 0; to_integer(E.Word, Integer, 10))
      return U.Builder.getInt64(Integer);
    if (double Float = 0; !E.Word.empty() && to_float(E.Word, Float))
      return ConstantFP::get(U.Builder.getDoubleTy(), Float);
    if (Value *Variable = U.Variables.lookup(E.Word))
      return Variable;
    fail(E.Line, "'" + E.Word + "' is neither a number nor a parameter");
  }
  if (E.getHead() == "if" && E.Items.size() == 4)
    return emitIf(U, E);

  SmallVector<Value *> Operands;
  for (const Expression &Item : drop_begin(E.Items))
    Operands.push_back(emit(U, Item));
  if (Operands.size() == 2)
    if (Value *Result =
            emitOperator(U.Builder, E.getHead(), Operands[0], Operands[1]))
      return Result;
  return emitCall(U, E, Operands);
}

Value *Compiler::emitIf(Unit &U, const Expression &E) {
  IRBuilder<> &Builder = U.Builder;
  Function *F = Builder.GetInsertBlock()->getParent();
  BasicBlock *Arms[] = {BasicBlock::Create(*U.Context, "then", F),
                        BasicBlock::Create(*U.Context, "else", F)};
  Value *Condition = convert(Builder, emit(U, E.Items[1]), /*ToFloat=*/false);
  Builder.CreateCondBr(Builder.CreateIsNotNull(Condition), Arms[0], Arms[1]);

  Value *Values[2];
  for (int I : {0, 1}) {
    Builder.SetInsertPoint(Arms[I]);
    Values[I] = emit(U, E.Items[2 + I]);
    Arms[I] = Builder.GetInsertBlock();
  }
  bool Float = any_of(Values, isFloat);
  BasicBlock *Join = BasicBlock::Create(*U.Context, "join", F);
  for (int I : {0, 1}) {
    Builder.SetInsertPoint(Arms[I]);
    Values[I] = convert(Builder, Values[I], Float);
    Builder.CreateBr(Join);
  }
  Builder.SetInsertPoint(Join);
  PHINode *Result = Builder.CreatePHI(Values[0]->getType(), 2);
  for (int I : {0, 1})
    Result->addIncoming(Values[I], Arms[I]);
  return Result;
}

Value *Compiler::emitCall(Unit &U, const Expression &E,
                          ArrayRef<Value *> Arguments) {
  const Expression *Definition = Definitions.lookup(E.getHead());
  if (!Definition || Definition->Items[1].Items.size() != E.Items.size())
    fail(E.Line, "no function '" + E.getHead() + "' takes these arguments");
  auto IsFloat = to_vector(map_range(Arguments, isFloat));
  Function *Callee = declare(*U.IR, E.getHead(), IsFloat);
  if (Specialised.insert(Callee->getName()).second)
    specialise(*Definition, IsFloat);
  return U.Builder.CreateCall(Callee, Arguments);
}

void Compiler::specialise(const Expression &Definition,
                          ArrayRef<bool> IsFloat) {
  const Expression &Header = Definition.Items[1];
  Unit U;
  Function *F = declare(*U.IR, Header.getHead(), IsFloat);

  // Optional: without these, reports show the symbol and the IR types.
  F->addFnAttr("jitscope-name", Header.getHead());
  F->addFnAttr("jitscope-signature", formatSignature(IsFloat));
  F->addFnAttr("jitscope-file", File);
  F->addFnAttr("jitscope-line", utostr(Definition.Line));

  for (Argument &Parameter : F->args())
    U.Variables[Header.Items[Parameter.getArgNo() + 1].Word] = &Parameter;
  U.Builder.SetInsertPoint(BasicBlock::Create(*U.Context, "entry", F));
  Value *Result = emit(U, Definition.Items[2]);
  U.Builder.CreateRet(convert(U.Builder, Result, is_contained(IsFloat, true)));
  add(U);
}

void Compiler::add(Unit &U) {
  cantFail(Jit.addIRModule({std::move(U.IR), std::move(U.Context)}));
}

void Compiler::define(const Expression &Definition) {
  if (Definition.Items.size() != 3 || Definition.Items[1].getHead().empty())
    fail(Definition.Line, "expected (define (name parameters...) body)");
  Definitions[Definition.Items[1].getHead()] = &Definition;
}

std::string Compiler::evaluate(const Expression &E) {
  Unit U;
  Function *F = Function::Create(
      FunctionType::get(U.Builder.getVoidTy(), {U.Builder.getPtrTy()}, false),
      Function::ExternalLinkage, "evaluate", *U.IR);
  F->addFnAttr("jitscope-name", "line " + utostr(E.Line));
  F->addFnAttr("jitscope-signature", "");
  U.Builder.SetInsertPoint(BasicBlock::Create(*U.Context, "entry", F));
  Value *Result = emit(U, E);
  bool Float = isFloat(Result);
  U.Builder.CreateStore(Result, F->getArg(0));
  U.Builder.CreateRetVoid();

  // This code runs once, and is then freed. Its figures stay.
  orc::ResourceTrackerSP Tracker =
      Jit.getMainJITDylib().createResourceTracker();
  cantFail(Jit.addIRModule(Tracker, {std::move(U.IR), std::move(U.Context)}));
  int64_t Bits = 0;
  cantFail(Jit.lookup("evaluate")).toPtr<void(int64_t *)>()(&Bits);
  cantFail(Tracker->remove());
  return Float ? formatv("{0:f1}", bit_cast<double>(Bits)).str() : itostr(Bits);
}

// NOLINTEND(misc-no-recursion)
