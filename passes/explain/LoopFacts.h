//===- LoopFacts.h - What is known of one loop ------------------*- C++ -*-===//

#ifndef JITSCOPE_EXPLAIN_LOOPFACTS_H
#define JITSCOPE_EXPLAIN_LOOPFACTS_H

#include "schema/Obstacles.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"

#include <optional>
#include <string>
#include <vector>

namespace jitscope {

struct Obstacle {
  /// From Obstacles.h.
  llvm::StringRef Kind;
  /// Null if the instruction at fault has no line.
  const llvm::DILocation *Where = nullptr;
  /// The array, the callee or the remark that it is about.
  std::string Subject;
  /// LLVM's own words. For a call, the kind of work that it does.
  std::string Text;
  /// For a callee that has lines.
  const llvm::DISubprogram *Callee = nullptr;
};

/// A loop of the optimised IR. One loop of the source often has several, such
/// as a vector loop and a scalar one for the iterations that are left over.
struct LoopFacts {
  /// Unrolling repeats each statement, and one mention is enough.
  void add(Obstacle Found) {
    if (Found.Where && !Found.Where->getLine())
      Found.Where = nullptr;
    auto GetLine = [](const Obstacle &O) {
      return O.Where ? O.Where->getLine() : 0;
    };
    if (llvm::none_of(Obstacles, [&](const Obstacle &Known) {
          return Known.Kind == Found.Kind && Known.Subject == Found.Subject &&
                 GetLine(Known) == GetLine(Found);
        }))
      Obstacles.push_back(std::move(Found));
  }
  void add(llvm::StringRef Kind, const llvm::Instruction &At,
           llvm::StringRef Subject = "") {
    add({Kind, At.getDebugLoc().get(), Subject.str()});
  }

  bool has(llvm::StringRef Kind) const {
    return llvm::any_of(Obstacles,
                        [&](const Obstacle &O) { return O.Kind == Kind; });
  }

  std::optional<size_t> Parent;
  const llvm::DILocation *Start = nullptr;
  bool IsVector = false;
  /// It fills its vectors, or stores them, one element at a time.
  bool HasGathers = false;
  /// It can only run a few times.
  bool IsShort = false;
  std::vector<Obstacle> Obstacles;
};

} // namespace jitscope

#endif
