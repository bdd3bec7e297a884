//===- Entry.cpp - Calling a function with the command's words ------------===//

#include "Entry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <charconv>
#include <unistd.h>

using namespace llvm;

namespace jitscope {

static_assert(std::endian::native == std::endian::little,
              "narrow integers are read from the start of a Word");

Expected<Function &> findEntry(Module &M, StringRef Name) {
  if (Function *F = M.getFunction(Name); F && !F->isDeclarationForLinker())
    return *F;

  constexpr size_t MaxListed = 12;
  SmallVector<Function *> Matches;
  SmallVector<StringRef> Defined;
  for (Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    if (Defined.size() <= MaxListed)
      Defined.push_back(Defined.size() < MaxListed ? F.getName() : "...");
    if (StringRef(demangle(F.getName())).split('(').first == Name)
      Matches.push_back(&F);
  }
  if (Matches.size() == 1)
    return *Matches.front();
  if (!Matches.empty())
    return createStringError(
        "'" + Name + "' is overloaded; give --entry one of " +
        join(map_range(Matches, std::mem_fn(&Function::getName)), ", "));
  return createStringError(
      "it defines no function '" + Name + "'" +
      (Defined.empty() ? "" : "; give --entry one of " + join(Defined, ", ")));
}

static std::string describeType(const Type &T) {
  std::string Text;
  raw_string_ostream(Text) << T;
  return Text;
}

/// Returns null for a type that no word can stand for.
static ffi_type *getCallType(const Type &T, bool IsUnsigned) {
  if (T.isFloatTy())
    return &ffi_type_float;
  if (T.isDoubleTy())
    return &ffi_type_double;
  if (T.isPointerTy())
    return &ffi_type_pointer;
  if (!T.isIntegerTy() || T.getIntegerBitWidth() > 64)
    return nullptr;
  // Whole registers, extended here as the callee expects.
  return IsUnsigned || T.isIntegerTy(1) ? &ffi_type_uint64 : &ffi_type_sint64;
}

static uint64_t extend(uint64_t Value, unsigned Bits, const ffi_type *Type) {
  return Type == &ffi_type_sint64 ? uint64_t(SignExtend64(Value, Bits))
                                  : Value & maskTrailingOnes<uint64_t>(Bits);
}

/// IR integers have no sign, so either reading of the bits will do.
static std::optional<uint64_t> parseInteger(StringRef Text, unsigned Bits) {
  if (Bits == 1 && (Text == "true" || Text == "false"))
    return Text == "true";
  Text.consume_front("+");
  // Not 0, which would read 010 as eight.
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  if (uint64_t Value = 0; !Text.getAsInteger(Radix, Value))
    return isUIntN(Bits, Value) ? std::optional(Value) : std::nullopt;
  if (int64_t Value = 0;
      !Text.getAsInteger(Radix, Value) && isIntN(Bits, Value))
    return Value;
  return std::nullopt;
}

template <typename T> static bool parseFloat(StringRef Text, T &Value) {
  Text.consume_front("+");
  auto [End, Problem] = std::from_chars(Text.begin(), Text.end(), Value);
  return Problem == std::errc() && End == Text.end();
}

template <typename T> static std::string formatFloat(T Value) {
  char Text[32];
  return {Text, std::to_chars(Text, std::end(Text), Value).ptr};
}

void EntryCall::add(ffi_type &Type, Word Value) {
  Types.push_back(&Type);
  Values.push_back(Value);
}

Error EntryCall::addParsed(const Argument &Parameter, char *Text) {
  const Type &T = *Parameter.getType();
  unsigned Position = Parameter.getArgNo() + 1;
  ffi_type *CallType = getCallType(T, Parameter.hasZExtAttr());
  if (!CallType || Parameter.hasPointeeInMemoryValueAttr())
    return createStringError(formatv(
        "parameter {0} of {1} is {2}; only integers, floats and strings can "
        "be passed",
        Position, Parameter.getParent()->getName(),
        CallType ? "a structure" : describeType(T)));

  Word Value{.Pointer = Text};
  bool IsValid = T.isPointerTy();
  if (T.isFloatTy()) {
    IsValid = parseFloat(Text, Value.Float = 0);
  } else if (T.isDoubleTy()) {
    IsValid = parseFloat(Text, Value.Double = 0);
  } else if (T.isIntegerTy()) {
    std::optional<uint64_t> Bits = parseInteger(Text, T.getIntegerBitWidth());
    IsValid = Bits.has_value();
    Value.Integer = extend(Bits.value_or(0), T.getIntegerBitWidth(), CallType);
  }
  if (!IsValid)
    return createStringError(formatv("argument {0} of {1} must be of type {2}, "
                                     "and '{3}' is not",
                                     Position, Parameter.getParent()->getName(),
                                     describeType(T), Text));
  add(*CallType, Value);
  return Error::success();
}

static bool takesCommandLine(const Function &F) {
  return F.getName() == "main" && (F.arg_size() == 2 || F.arg_size() == 3) &&
         F.getArg(0)->getType()->isIntegerTy() &&
         all_of(drop_begin(F.args()),
                [](const Argument &A) { return A.getType()->isPointerTy(); });
}

Expected<EntryCall> EntryCall::prepare(const Function &F,
                                       MutableArrayRef<char *> Words) {
  const Type &Returned = *F.getReturnType();
  EntryCall Call;
  Call.ResultBits = Returned.getScalarSizeInBits();
  Call.ResultType =
      Returned.isVoidTy()
          ? &ffi_type_void
          : getCallType(Returned, F.hasRetAttribute(Attribute::ZExt));
  if (!Call.ResultType)
    return createStringError(
        F.getName() + " returns " + describeType(Returned) +
        "; only integers, floats and strings can be shown");
  if (F.getCallingConv() != CallingConv::C || F.isVarArg())
    return createStringError(F.getName() +
                             " must have the C calling convention "
                             "and a fixed number of parameters");

  if (takesCommandLine(F)) {
    Call.add(ffi_type_sint64, {.Integer = Words.size()});
    Call.add(ffi_type_pointer, {.Pointer = static_cast<void *>(Words.data())});
    Call.add(ffi_type_pointer, {.Pointer = static_cast<void *>(environ)});
    return Call;
  }
  if (F.arg_size() != Words.size() - 1)
    return createStringError(
        formatv("{0} has the type {1}, so it takes {2} argument{3}, not {4}",
                F.getName(), describeType(*F.getFunctionType()), F.arg_size(),
                F.arg_size() == 1 ? "" : "s", Words.size() - 1));
  for (auto [Parameter, Text] : zip(F.args(), Words.drop_front()))
    if (Error Mismatch = Call.addParsed(Parameter, Text))
      return Mismatch;
  return Call;
}

EntryCall::Result EntryCall::invoke(void *Address) {
  ffi_cif Interface;
  if (ffi_prep_cif(&Interface, FFI_DEFAULT_ABI, Types.size(), ResultType,
                   Types.data()) != FFI_OK)
    report_fatal_error("libffi rejected the entry's type");
  auto Arguments = to_vector_of<void *>(make_pointer_range(Values));
  Word Returned{};
  ffi_call(&Interface, FFI_FN(Address), &Returned, Arguments.data());

  if (ResultType == &ffi_type_void)
    return {};
  if (ResultType == &ffi_type_float)
    return {formatFloat(Returned.Float)};
  if (ResultType == &ffi_type_double)
    return {formatFloat(Returned.Double)};
  if (ResultType == &ffi_type_pointer)
    return {Returned.Pointer ? static_cast<char *>(Returned.Pointer) : "null"};
  uint64_t Value = extend(Returned.Integer, ResultBits, ResultType);
  return {ResultType == &ffi_type_sint64 ? itostr(int64_t(Value))
                                         : utostr(Value),
          int(Value)};
}

} // namespace jitscope
