//===- FastPath.h - Accesses to the runtime's memory ------------*- C++ -*-===//

#ifndef JITSCOPE_LOWER_FASTPATH_H
#define JITSCOPE_LOWER_FASTPATH_H

#include "llvm/IR/IRBuilder.h"

namespace jitscope {

class FastPathBuilder : public llvm::IRBuilder<> {
public:
  using IRBuilder<>::IRBuilder;

  llvm::LoadInst *load(llvm::Type *Loaded, llvm::Value *Base,
                       size_t Offset = 0);
  llvm::LoadInst *loadCounter(llvm::Value *Counter);
  /// Other threads read what probes write. These are plain moves all the same.
  llvm::StoreInst *store(llvm::Value *Stored, llvm::Value *Address);
  void increase(llvm::Value *Counter, llvm::Value *Amount);

  llvm::Value *getField(llvm::Value *Base, size_t Offset);
  /// Of a function, of its blocks, or of a tally.
  llvm::Value *getId(llvm::Value *Descriptor);

  llvm::Value *getCurrentNode();
  void setCurrentNode(llvm::Value *Node);

  struct Arms {
    llvm::Instruction *FastEnd = nullptr;
    llvm::Instruction *SlowEnd = nullptr;
  };
  /// Splits the block at the insertion point.
  Arms branchToFastIf(llvm::Value *Condition);

  /// Takes the fast arm if \p Parent has \p Id where the runtime puts a counted
  /// child. Returns that child too.
  std::pair<Arms, llvm::Value *> branchOnChild(llvm::Value *Parent,
                                               llvm::Value *Id);

  /// Merges a value from each arm, where the two meet.
  static llvm::PHINode *join(Arms Ends, llvm::Value *Fast, llvm::Value *Slow);
  /// Moves \p Call to the slow arm. Its users get \p Fast from the other.
  static void keepAsSlowArm(llvm::CallInst &Call, Arms Ends, llvm::Value *Fast);

private:
  llvm::Value *getSlot();
};

bool callsItself(const llvm::Function &F);

/// Call this before splitting the entry block. The allocas after the split
/// would turn into dynamic ones, and llvm.localescape is valid only there.
void hoistFrameLayout(llvm::Function &F);

} // namespace jitscope

#endif
