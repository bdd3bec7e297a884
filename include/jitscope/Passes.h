//===- Passes.h - The jitscope LLVM passes ----------------------*- C++ -*-===//

#ifndef JITSCOPE_PASSES_H
#define JITSCOPE_PASSES_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

#if defined(JITSCOPE_LLVM_MAJOR) && JITSCOPE_LLVM_MAJOR != LLVM_VERSION_MAJOR
#error "this jitscope was built for another major version of LLVM"
#endif

namespace jitscope {

struct InstrumentOptions {
  /// A function with fewer instructions, no loop and no call to anything big
  /// gets no probe. 0 probes everything. The default covers what LLVM would
  /// inline, since a probe inlined into a loop keeps it from vectorising.
  unsigned MinSize = 250;
  /// Globs of function names to probe, however small, even if excluded.
  std::vector<std::string> Include;
  /// Globs of function names not to probe.
  std::vector<std::string> Exclude;
  /// Count each basic block of the probed functions.
  bool CountBlocks = false;
  /// For ORC: sample the time of each line, where the IR has line tables.
  bool SampleLines = false;
  /// Add landing pads, so that an exception passes the exit probes. The code
  /// then needs the unwinder's __gcc_personality_v0 and _Unwind_Resume.
  bool AddCleanupPads = true;
  /// Leave alone any function that has no "jitscope-name" attribute.
  bool NamedOnly = false;
  /// Add a constructor that reports skipped functions and starts a recording.
  /// A host that runs no constructors does both through recorder.h.
  bool EmitConstructor = true;
  /// For ORC, with SampleLines: describe the code to Linux's perf.
  bool WritePerfFiles = false;
  /// For ORC, with SampleLines: keep what the views `loops` and `assembly`
  /// need.
  bool Explain = false;

  /// Parses
  /// "min-size=N;include=GLOB;exclude=GLOB;blocks;lines;explain;perf;no-pads".
  /// Globs may be repeated.
  static llvm::Expected<InstrumentOptions> parse(llvm::StringRef Text);
  /// Parses $JITSCOPE_OPTIONS, if it is set.
  static llvm::Expected<InstrumentOptions> fromEnvironment();
};

/// Inserts opaque entry and exit probes. Run it after optimisation: a probe in
/// a small function would stop its callers' loops from vectorising.
class InstrumentPass : public llvm::PassInfoMixin<InstrumentPass> {
public:
  explicit InstrumentPass(InstrumentOptions Options = {})
      : Options(std::move(Options)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  InstrumentOptions Options;
};

/// Expands probes into the inline fast path. Run it last, on code that nothing
/// will inline. Code that is not lowered is correct too, only slower.
class LowerPass : public llvm::PassInfoMixin<LowerPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace jitscope

#endif
