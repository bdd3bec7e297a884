//===- NativeWrapper.cpp - Probes around code that no pass saw ------------===//

#include "runtime/abi/NativeWrapper.h"

#include "runtime/process/Process.h"

#include <ffi.h>
#include <system_error>

namespace jitscope::runtime {

[[noreturn]] static void rejectType() {
  throw std::system_error(EINVAL, std::generic_category());
}

static ffi_type *parseType(std::string_view Name) {
  const std::pair<std::string_view, ffi_type *> Types[] = {
      {"i8", &ffi_type_sint8},    {"u8", &ffi_type_uint8},
      {"i16", &ffi_type_sint16},  {"u16", &ffi_type_uint16},
      {"i32", &ffi_type_sint32},  {"u32", &ffi_type_uint32},
      {"i64", &ffi_type_sint64},  {"u64", &ffi_type_uint64},
      {"float", &ffi_type_float}, {"double", &ffi_type_double},
      {"ptr", &ffi_type_pointer}};
  for (const auto &[Known, Type] : Types)
    if (Name == Known)
      return Type;
  rejectType();
}

/// Returns the result's type, and then those of the parameters.
static std::vector<ffi_type *> parseFunctionType(std::string Text) {
  std::erase(Text, ' ');
  size_t Open = Text.find('(');
  if (Open == std::string::npos || !Text.ends_with(')'))
    rejectType();
  std::string Result = Text.substr(0, Open);
  std::vector<ffi_type *> Types = {Result == "void" ? &ffi_type_void
                                                    : parseType(Result)};
  if (Open + 2 == Text.size())
    return Types;
  for (size_t Start = Open + 1; Start < Text.size();) {
    size_t End = std::min(Text.find(',', Start), Text.size() - 1);
    Types.push_back(parseType(Text.substr(Start, End - Start)));
    Start = End + 1;
  }
  return Types;
}

namespace {
class Wrapper {
public:
  Wrapper(Function Description, uint64_t Id, void *Address,
          std::vector<ffi_type *> Types);
  Wrapper(const Wrapper &) = delete;
  Wrapper &operator=(const Wrapper &) = delete;

  void *getCode() const { return Code; }

private:
  static void call(ffi_cif *Interface, void *Result, void **Arguments,
                   void *Self);

  Function Strings;
  jitscope_function Descriptor;
  void *Address;
  std::vector<ffi_type *> Types;
  ffi_cif Interface;
  void *Code = nullptr;
};

/// The exit must happen even if the wrapped function throws.
struct ProbedCall {
  ~ProbedCall() { __jitscope_exit(Token); }
  jitscope_token Token;
};
} // namespace

Wrapper::Wrapper(Function Description, uint64_t Id, void *Address,
                 std::vector<ffi_type *> AllTypes)
    : Strings(std::move(Description)),
      Descriptor{.id = Id,
                 .name = Strings.Name.c_str(),
                 .signature = Strings.Signature.c_str(),
                 .file = Strings.File.c_str(),
                 .line = Strings.Line,
                 .role = Strings.Role},
      Address(Address), Types(std::move(AllTypes)) {
  if (ffi_prep_cif(&Interface, FFI_DEFAULT_ABI, Types.size() - 1, Types[0],
                   Types.data() + 1) != FFI_OK)
    rejectType();
  auto *Closure =
      static_cast<ffi_closure *>(ffi_closure_alloc(sizeof(ffi_closure), &Code));
  if (!Closure)
    throw std::bad_alloc();
  if (ffi_prep_closure_loc(Closure, &Interface, call, this, Code) != FFI_OK) {
    ffi_closure_free(Closure);
    rejectType();
  }
}

void Wrapper::call(ffi_cif *Interface, void *Result, void **Arguments,
                   void *Self) {
  auto &Called = *static_cast<Wrapper *>(Self);
  ProbedCall Scope{__jitscope_enter(&Called.Descriptor)};
  ffi_call(Interface, FFI_FN(Called.Address), Result, Arguments);
}

void *getNativeWrapper(const jitscope_function &Described, void *Address,
                       std::string_view Type) {
  using Key = std::tuple<uint32_t, void *, std::vector<ffi_type *>>;
  static auto &Wrappers = *new std::map<Key, Wrapper>;

  std::vector<ffi_type *> Types = parseFunctionType(std::string(Type));
  FunctionTable &Functions = Process::get().Functions;
  uint32_t Index = Functions.intern(Described);
  // This code is never cached, so its id need only be unique in the process.
  uint64_t Id = ~uint64_t(Index);
  return Wrappers
      .try_emplace({Index, Address, Types}, Functions.getAll()[Index], Id,
                   Address, Types)
      .first->second.getCode();
}

} // namespace jitscope::runtime
