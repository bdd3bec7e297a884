//===- Tally.cpp - A jitscope_tally, in IR --------------------------------===//

#include "support/Tally.h"
#include "support/ProbeCalls.h"

#include "llvm/Support/xxhash.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

static_assert(offsetof(jitscope_tally_row, times) == 20 &&
                  offsetof(jitscope_tally, counter_count) == 20,
              "the fields below must follow probes.h");

static uint32_t getNumber(const Constant &Fields, unsigned Index) {
  return cast<ConstantInt>(Fields.getAggregateElement(Index))->getZExtValue();
}

std::optional<Tally> Tally::read(const Value &Descriptor) {
  const auto *Global = dyn_cast<GlobalVariable>(&Descriptor);
  if (!Global || !Global->hasInitializer())
    return std::nullopt;
  const Constant &Fields = *Global->getInitializer();
  const Constant &List =
      *cast<GlobalVariable>(Fields.getAggregateElement(1))->getInitializer();
  Tally Result{.CounterCount = getNumber(Fields, 3)};
  for (unsigned I = 0; I < getNumber(Fields, 2); ++I) {
    const Constant &Each = *List.getAggregateElement(I);
    Result.Rows.push_back(
        {Each.getAggregateElement(0U), jitscope_row_kind(getNumber(Each, 1)),
         getNumber(Each, 2), getNumber(Each, 3), getNumber(Each, 4)});
  }
  return Result;
}

GlobalVariable *Tally::emit(Module &M) const {
  IRBuilder<> Builder(M.getContext());
  SmallVector<Constant *> List;
  std::string Key;
  raw_string_ostream OS(Key);
  for (const Row &Each : Rows) {
    SmallVector<Constant *> Fields = {Each.Subject};
    OS << readField(Each.Subject, 0, Builder.getInt64Ty())->getValue();
    for (uint32_t Number :
         {uint32_t(Each.Kind), Each.Caller, Each.Counter, Each.Times}) {
      Fields.push_back(Builder.getInt32(Number));
      OS << ',' << Number << ';';
    }
    List.push_back(ConstantStruct::getAnon(Fields));
  }
  Constant *Array = ConstantArray::get(
      ArrayType::get(List.front()->getType(), List.size()), List);
  return createDescriptor(
      M,
      ConstantStruct::getAnon(
          {Builder.getInt64(std::max<uint64_t>(xxh3_64bits(Key), 1)),
           createDescriptor(M, Array, "rows"), Builder.getInt32(Rows.size()),
           Builder.getInt32(CounterCount)}),
      "tally");
}

} // namespace jitscope
