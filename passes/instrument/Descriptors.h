//===- Descriptors.h - Constants that describe functions --------*- C++ -*-===//
//
// Instrumented code describes itself and holds no address of the process that
// compiled it, so it can be cached.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_INSTRUMENT_DESCRIPTORS_H
#define JITSCOPE_INSTRUMENT_DESCRIPTORS_H

#include "instrument/Blocks.h"
#include "instrument/Description.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/GlobalVariable.h"

namespace jitscope {

/// Builds a module's jitscope_function and jitscope_blocks constants.
class DescriptorBuilder {
public:
  explicit DescriptorBuilder(llvm::Module &M) : M(M) {}

  /// Returns what the entry probe of \p F takes.
  llvm::GlobalVariable *addProbed(const llvm::Function &F,
                                  const Description &Described,
                                  llvm::StringRef Caveat);

  /// Returns the subject of a tally's row.
  llvm::GlobalVariable *addSmall(llvm::StringRef Symbol,
                                 const Description &Described);

  /// Returns what the block counters of that function take.
  llvm::GlobalVariable *addBlocks(llvm::Constant *Function,
                                  const BlockList &Blocks);

  /// Returns what the entry probe before a wait for the GIL takes.
  llvm::GlobalVariable *getGilWait();

  void addSkipped(const llvm::Function &F, const Description &Described,
                  llvm::StringRef Reason);

  /// Emits a constructor that hands the skipped functions to the runtime.
  void emitConstructor();

private:
  llvm::Constant *getDescriptor(llvm::StringRef Symbol,
                                const Description &Described,
                                llvm::StringRef SkipReason);
  llvm::Constant *getArray(llvm::ArrayRef<llvm::Constant *> Elements,
                           llvm::StringRef Name);
  llvm::Constant *getString(llvm::StringRef Text);

  llvm::Module &M;
  llvm::StringMap<llvm::Constant *> Strings;
  llvm::SmallVector<llvm::Constant *> Skipped;
  llvm::GlobalVariable *GilWait = nullptr;
};

} // namespace jitscope

#endif
