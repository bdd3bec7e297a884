//===- StackNamer.h - From raw frames to names and lines --------*- C++ -*-===//

#ifndef JITSCOPE_PYTHON_STACKNAMER_H
#define JITSCOPE_PYTHON_STACKNAMER_H

#include "runtime/process/Process.h"
#include "runtime/python/LineTable.h"
#include "runtime/python/RawStack.h"

namespace jitscope::runtime::python {

/// Each ends in a slash.
struct Folders {
  std::string Own;
  std::string StandardLibrary;
  /// Where pip puts commands such as pytest.
  std::string Commands;
};

/// Callers hold the process's mutex.
class StackNamer {
public:
  StackNamer(const Interpreter &Python, Folders Known)
      : Python(Python), Known(std::move(Known)) {}

  struct Code {
    enum Treatment : uint8_t {
      Shown,
      /// It is the machinery of importing, launching or wrapping a function, or
      /// is jitscope's own.
      Hidden,
      /// Its first argument names what is being imported.
      Imports,
      /// In a forked child, the frames above it are the parent's.
      StartsProcess
    };
    using Identity = std::tuple<uintptr_t, uintptr_t, uintptr_t, uint32_t>;

    Identity Pointers;
    Function Described;
    LineTable Lines;
    Treatment How = Shown;
    bool IsOwn = false;
    /// Of Described in the FunctionTable, once a frame has needed it.
    std::optional<uint32_t> Index;
  };

  /// Null if no code object is at \p Address any more. The next call may free
  /// the result.
  Code *findCode(uintptr_t Address, MemoryCopy &Codes);

  /// Returns an index in the process's FrameTable, or NoFrame. A library's
  /// frames get no lines, which would multiply them, except the innermost of a
  /// call's site.
  uint32_t name(const RawStack &Stack, MemoryCopy &Frames, MemoryCopy &Codes,
                bool IsSite);

private:
  void classify(Code &New) const;
  std::optional<uint32_t> findImport(const RawFrame &F, MemoryCopy &Frames);
  std::optional<uint32_t> intern(const Function &Described);

  Process &Shared = Process::get();
  const Interpreter &Python;
  Folders Known;
  /// By address.
  std::unordered_map<uintptr_t, Code> AllCode;
  /// Indices in the FunctionTable, by the module's name.
  std::unordered_map<std::string, uint32_t> AllImports;
};

} // namespace jitscope::runtime::python

#endif
