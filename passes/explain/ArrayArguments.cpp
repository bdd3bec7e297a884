//===- ArrayArguments.cpp - The arrays that Numba passes ------------------===//

#include "explain/ArrayArguments.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace jitscope {

StringRef findArrayName(const Value &V) {
  StringRef Name = V.getName();
  return isa<Argument>(V) && Name.consume_front("arg.") &&
                 Name.consume_back(".4")
             ? Name
             : "";
}

namespace {
struct ArrayType {
  size_t Dimensions = 0;
  /// 'C', 'F', or 'A' for any.
  char Layout = 0;
};
} // namespace

/// A symbol has "5ArrayIfLi2E1C" for a 2-dimensional float32 array in C order.
static SmallVector<ArrayType> parseArrayTypes(StringRef Symbol) {
  SmallVector<ArrayType> Types;
  while (!(Symbol = Symbol.split("5ArrayI").second).empty()) {
    ArrayType &Type = Types.emplace_back();
    StringRef Rest = Symbol.split("Li").second;
    if (!Rest.consumeInteger(10, Type.Dimensions) && Rest.consume_front("E1") &&
        !Rest.empty())
      Type.Layout = Rest.front();
  }
  return Types;
}

bool takesAnyLayout(StringRef Symbol) {
  return any_of(parseArrayTypes(Symbol),
                [](ArrayType Each) { return Each.Layout == 'A'; });
}

UnitStrides findUnitStrides(const Function &F) {
  MapVector<StringRef, SmallVector<const Argument *>> Arrays;
  for (const Argument &Each : F.args())
    if (StringRef Name = Each.getName().rsplit('.').first;
        Name.consume_front("arg.") && Name.consume_back(".6"))
      Arrays[Name].push_back(&Each);

  // With a list or a tuple of arrays, we could not tell which type is whose.
  SmallVector<ArrayType> Types = parseArrayTypes(F.getName());
  if (Types.size() != Arrays.size())
    return UnitStrides();
  UnitStrides Found;
  for (auto [Type, Array] : zip_equal(Types, Arrays)) {
    auto &[Name, Strides] = Array;
    if (Type.Dimensions != Strides.size())
      return UnitStrides();
    for (const Argument *Stride : Strides)
      if (Type.Layout == 'A' ||
          (Type.Layout == 'C' && Stride == Strides.back()) ||
          (Type.Layout == 'F' && Stride == Strides.front()))
        Found[Stride] = {Name, Type.Layout != 'A', Stride == Strides.back()};
  }
  return Found;
}

} // namespace jitscope
