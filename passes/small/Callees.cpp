//===- Callees.cpp - What a small function always calls -------------------===//
//
// The metadata is a list of a tally's rows. It spells each description out, as
// a global that only metadata refers to would be deleted.
//
//===----------------------------------------------------------------------===//

#include "small/Callees.h"
#include "support/ProbeCalls.h"
#include "support/Tally.h"

#include "llvm/Analysis/ValueTracking.h"

#include <cstddef>

using namespace llvm;

namespace jitscope {

static constexpr StringLiteral MetadataName = "jitscope.callees";
/// Helpers that each call several others would double the rows at each level.
static constexpr size_t MaxRows = 64;

namespace {
enum Operand : uint8_t { Name, Signature, Symbol, File, Line, Caller, Times };
} // namespace

static ArrayRef<MDOperand> getNoted(const Function &Small) {
  const MDNode *Rows = Small.getMetadata(MetadataName);
  return Rows ? Rows->operands() : ArrayRef<MDOperand>();
}

static MDNode *toMetadata(const Tally::Row &Row) {
  static_assert(offsetof(jitscope_function, name) == 8 &&
                offsetof(jitscope_function, file) == 32);
  LLVMContext &Context = Row.Subject->getContext();
  const Constant &Fields = *cast<GlobalVariable>(Row.Subject)->getInitializer();
  SmallVector<Metadata *> Operands;
  for (unsigned Text : {Name, Signature, Symbol, File}) {
    StringRef Read;
    getConstantStringInfo(Fields.getAggregateElement(1 + Text), Read);
    Operands.push_back(MDString::get(Context, Read));
  }
  IntegerType *Number = Type::getInt32Ty(Context);
  for (ConstantInt *Each :
       {readField(Row.Subject, offsetof(jitscope_function, line), Number),
        ConstantInt::get(Number, Row.Caller),
        ConstantInt::get(Number, Row.Times)})
    Operands.push_back(ConstantAsMetadata::get(Each));
  return MDNode::get(Context, Operands);
}

bool noteCallees(Function &Small, const Value &Counted, uint64_t Times) {
  SmallVector<Metadata *> Rows(getNoted(Small));
  std::optional<Tally> Added = Tally::read(Counted);
  if (!Added || Rows.size() + Added->Rows.size() > MaxRows)
    return false;
  uint32_t Earlier = Rows.size();
  for (Tally::Row Row : Added->Rows) {
    if (SaturatingMultiply<uint64_t>(Row.Times, Times) > UINT32_MAX)
      return false;
    Row.Times *= Times;
    Row.Caller += Row.Caller ? Earlier : 0;
    Rows.push_back(toMetadata(Row));
  }
  Small.setMetadata(MetadataName, MDNode::get(Small.getContext(), Rows));
  return true;
}

static void addNoted(const Function &Small, DescriptorBuilder &Descriptors,
                     Tally &Result) {
  uint32_t Earlier = Result.Rows.size();
  for (const MDOperand &Noted : getNoted(Small)) {
    const auto *Row = cast<MDNode>(Noted);
    auto GetText = [&](Operand Index) {
      return cast<MDString>(Row->getOperand(Index))->getString().str();
    };
    auto GetNumber = [&](Operand Index) -> uint32_t {
      return mdconst::extract<ConstantInt>(Row->getOperand(Index))
          ->getZExtValue();
    };
    Description Callee{GetText(Name), GetText(Signature), GetText(File),
                       GetNumber(Line)};
    Result.Rows.push_back(
        {.Subject = Descriptors.addSmall(GetText(Symbol), Callee),
         .Caller = Earlier + GetNumber(Caller),
         .Times = GetNumber(Times)});
  }
}

Constant *describeWithCallees(Function &Small, DescriptorBuilder &Descriptors) {
  Tally Result{
      .Rows = {{Descriptors.addSmall(Small.getName(), Description::of(Small))}},
      .CounterCount = 1};
  addNoted(Small, Descriptors, Result);
  return Result.emit(*Small.getParent());
}

Constant *describeCallees(Function &Small, DescriptorBuilder &Descriptors) {
  Tally Result{.CounterCount = 1};
  addNoted(Small, Descriptors, Result);
  return Result.Rows.empty() ? nullptr : Result.emit(*Small.getParent());
}

} // namespace jitscope
