//===- Blocks.cpp - A function's basic blocks, for counting ---------------===//

#include "instrument/Blocks.h"
#include "instrument/Description.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitscope {

static const DILocation *findFirstLine(const BasicBlock &Block) {
  for (const Instruction &I : Block)
    if (const DILocation *Location = I.getDebugLoc();
        Location && Location->getLine())
      return Location;
  return nullptr;
}

static uint64_t hashControlFlow(const Function &F, uint64_t FunctionId) {
  DenseMap<const BasicBlock *, size_t> Indices;
  for (auto [Index, Block] : enumerate(F))
    Indices[&Block] = Index;

  std::string Shape = utostr(FunctionId);
  raw_string_ostream OS(Shape);
  for (const BasicBlock &Block : F) {
    OS << ';' << Block.size();
    for (const BasicBlock *Successor : successors(&Block))
      OS << ',' << Indices[Successor];
  }
  return std::max<uint64_t>(xxh3_64bits(Shape), 1);
}

BlockList BlockList::of(const Function &F, uint64_t FunctionId,
                        ModuleSlotTracker &Slots) {
  BlockList List{.Id = hashControlFlow(F, FunctionId)};
  Slots.incorporateFunction(F);
  for (const BasicBlock &Block : F) {
    Entry &Added = List.Entries.emplace_back();
    Added.Name = Block.hasName() ? Block.getName().str()
                                 : itostr(Slots.getLocalSlot(&Block));
    if (const DILocation *Location = findFirstLine(Block)) {
      Added.File = getSourcePath(*Location->getScope());
      Added.Line = Location->getLine();
    }
  }
  return List;
}

} // namespace jitscope
