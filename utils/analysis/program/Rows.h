//===- Rows.h - Finding a stack's row in the program's tree -----*- C++ -*-===//

#ifndef JITSCOPE_ANALYSIS_ROWS_H
#define JITSCOPE_ANALYSIS_ROWS_H

#include "analysis/program/ProgramTree.h"
#include "analysis/program/Stacks.h"

#include "absl/container/flat_hash_map.h"

namespace jitscope {

/// Makes the rows of a ProgramTree as they are asked for, and folds libraries.
class ProgramRows {
public:
  ProgramRows(const Profile &P, const Catalog &Subjects, Libraries How);

  /// Where a stack leads.
  struct Place {
    /// The row that its own time goes to. Absent at the top of the tree.
    std::optional<size_t> Row;
    /// The row for what it calls, imports or compiles. That differs if the last
    /// frames are only the JIT's own way there.
    std::optional<size_t> Caller;
    /// The frame that such a callee's row gives as its file and line.
    std::optional<size_t> Site;
    /// The innermost frame is a library's.
    bool IsInLibrary = false;
    /// No frame of the user's has come since one of Numba's or JAX's.
    bool IsInJit = false;
    /// No frame of the user's has come since an import.
    bool IsInImport = false;
    /// No frame at all has.
    bool IsAtImport = false;
    /// All of its frames are a library's, as those of a test runner are.
    bool IsLaunching = true;
    /// Some frame is not of Python's own library, which starts every thread.
    bool HasLeftPython = false;
  };

  Place find(std::optional<size_t> Innermost);

  /// For a stack that ran inside a region, which \p Opener opened.
  Place findInRegion(size_t RegionRow, const Stack &Opener,
                     std::optional<size_t> Innermost);

  /// The row for a call of \p Subject from there. Each line has its own.
  size_t findCallee(const Place &From, size_t Subject);
  size_t findChild(size_t Parent, size_t Subject) {
    return findCallee({.Caller = Parent}, Subject);
  }

  /// The subject that stands for compiling \p Subject.
  size_t findCompiling(size_t Subject);

  ProgramTree &getTree() { return Tree; }

  /// Gives each row of a frame the line that most of its time was under.
  /// \p FrameNs has the time of the stacks that end at each frame.
  void chooseLines(std::vector<uint64_t> FrameNs);

private:
  Place step(Place From, size_t Entered);
  size_t findRow(std::optional<size_t> Parent, size_t Subject,
                 std::optional<size_t> Where, bool IsByLine);

  const Profile &P;
  const Catalog &Subjects;
  bool IsFolded;
  ProgramTree Tree;
  /// By frame, for stacks outside any region.
  absl::flat_hash_map<size_t, Place> Known;
  /// By the parent, the subject, and the subject and line of the site.
  absl::flat_hash_map<
      std::tuple<std::optional<size_t>, size_t, size_t, uint64_t>, size_t>
      Rows;
  absl::flat_hash_map<size_t, size_t> Compiling;
};

} // namespace jitscope

#endif
