//===- ModuleLines.h - One module's lines, for the runtime ------*- C++ -*-===//

#ifndef JITSCOPE_ORC_MODULELINES_H
#define JITSCOPE_ORC_MODULELINES_H

#include "instrument/Description.h"
#include "jitscope/Passes.h"
#include "lines/LineTable.h"

#include "llvm/ExecutionEngine/Orc/Core.h"

#include <deque>

namespace jitscope {

class ModuleLines {
public:
  /// Takes what the object file will not say, before code generation.
  ModuleLines(const llvm::Module &M, const InstrumentOptions &Options);

  /// Also stores the functions' source, as it is on disk now.
  void read(llvm::MemoryBufferRef Object);

  /// Adds the code once the linker has placed it, which may be later.
  static void addWhenLinked(const std::shared_ptr<ModuleLines> &Lines,
                            llvm::orc::JITDylib &Target);

private:
  struct Known {
    Description Described;
    jitscope_function Descriptor;
    uint32_t LastLine = 0;
  };

  Known &add(Description Described, const char *Skipped = nullptr);
  const jitscope_function *identify(const Frame &Found);
  void addSources() const;
  void explain(llvm::MemoryBufferRef Object);
  void addToRuntime(const LineTable::Section &Linked, uint64_t Address) const;

  bool IsForPerf;
  /// Empty unless the code is to be explained.
  std::string Bitcode;
  llvm::DenseMap<const jitscope_extent *, std::string> Explanations;
  std::deque<Known> Functions;
  llvm::StringMap<Known *> BySymbol;
  /// By the name in the debug information, which overloads share.
  llvm::StringMap<llvm::SmallVector<Known *, 1>> ByName;
  std::unique_ptr<LineTable> Table;
};

} // namespace jitscope

#endif
