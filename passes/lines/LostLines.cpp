//===- LostLines.cpp - Lines that the optimiser has dropped ---------------===//

#include "lines/LostLines.h"
#include "jitscope/bridge.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace jitscope {

static bool hasLine(const Instruction &I) {
  return I.getDebugLoc() && I.getDebugLoc().getLine() != 0;
}

/// An addition is, if each iteration has to wait for the one before.
static bool mayBeSlow(const Instruction &I) {
  return isa<CallBase>(I) || I.isIntDivRem() ||
         is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FDiv,
                       Instruction::FRem},
                      I.getOpcode());
}

/// Looks for a copy of the function with that name, which may be inlined.
template <typename RangeT>
static const DILocation *findCopy(const RangeT &Instructions, StringRef Label) {
  for (const Instruction &I : Instructions)
    for (const DILocation *Where = I.getDebugLoc(); Where;
         Where = Where->getInlinedAt())
      if (Where->getScope()->getSubprogram()->getName() == Label)
        return Where;
  return nullptr;
}

static DebugLoc readAnnotation(const Instruction &I) {
  const MDNode *Notes = I.getMetadata(LLVMContext::MD_annotation);
  const auto *Note = Notes ? dyn_cast<MDString>(Notes->getOperand(0)) : nullptr;
  if (!Note)
    return {};
  auto [Label, Digits] = Note->getString().rsplit(JITSCOPE_LABEL_SEPARATOR);
  unsigned Line = 0;
  if (!to_integer(Digits, Line, 10))
    return {};
  // One that was moved out of a branch has the line of the condition.
  if (const DILocation *Has = hasLine(I) ? I.getDebugLoc().get() : nullptr)
    return Has->getLine() == Line ||
                   Has->getScope()->getSubprogram()->getName() != Label
               ? Has
               : DILocation::get(I.getContext(), Line, 0, Has->getScope(),
                                 Has->getInlinedAt());
  const DILocation *Copy = findCopy(*I.getParent(), Label);
  if (!Copy)
    Copy = findCopy(instructions(*I.getFunction()), Label);
  if (!Copy)
    return {};
  return DILocation::get(I.getContext(), Line, 0, Copy->getScope(),
                         Copy->getInlinedAt());
}

static DebugLoc findLineOfUser(const Instruction &I) {
  for (const User *U : I.users())
    if (const auto *Using = cast<Instruction>(U); hasLine(*Using))
      return Using->getDebugLoc();
  return {};
}

void restoreLostLines(Module &M) {
  for (Function &F : M) {
    if (!F.getSubprogram())
      continue;
    for (Instruction &I : instructions(F)) {
      if (!mayBeSlow(I))
        continue;
      if (DebugLoc Noted = readAnnotation(I))
        I.setDebugLoc(Noted);
      else if (DebugLoc Used = hasLine(I) ? DebugLoc() : findLineOfUser(I))
        I.setDebugLoc(Used);
    }
  }
}

} // namespace jitscope
